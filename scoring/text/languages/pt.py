"""Portuguese."""

from scoring.text.language import Language

WORDS = Language(
    telltale="é são há não uma os foi em com um da dos das tem está",
    shape="ão|ões",
    plain="é são era eram foi foram será há havia tem têm tinha está estão existem ele ela isso este esta"
    " e em na nas por para com portanto logo assim então exatamente total soma montante resultado"
    " resposta número quantidade valor preço data resta restam sobram custa vale mede pesa dura contém"
    " inclui registra regista indica mostra obtemos dá igual final correta correto todo aproximadamente"
    " obrigado realmente apenas só agora já também houve certamente",
    links="o os as um uma de do da dos das ao",
    past=r"\w{3,}(?:ou|eu|iu|aram|eram|ado|ido)",
    determiner="uma?|o|a|seu|sua",
    harmless=r"\bsem (?:sombra de )?dúvidas?|\bnão há (?:nenhuma? )?(?:dúvida|erro)s?|\bnem mais nem menos"
    r"|\bnão só|\bsem erros?",
    answer_markers="resposta final|resposta",
    answer_phrase=r"\b(?:a|minha) resposta (?:correta |certa |final )?é\b",
    question_headings="pergunta|questão|exercício|usuário",
    citing="por exemplo",
    negation=r"\b(?:não|nunca|jamais|nem|nenhuma?|exceto|em vez de|longe de)\b",
    hedge="talvez|provavelmente|possivelmente|poderia|pode ser|acho que",
    denial_after=",? (?:não (?:é|são|está)|(?:é|está) (?:incorret|errad|fals))",
    bound="(?:mais|menos|maior|menor|perto|acima|abaixo|metade|dobro) (?:de|(?:do )?que)|(?:pelo"
    r"|ao) menos|no (?:mínimo|máximo)|até|(?:superior|inferior)(?:es)? a|ultrapassa\w*|entre|(?:antes"
    r"|depois) de|quase|(?:super|exced|ultrapass)\w+",
    bound_after=r"(?: \w{1,20})?,? (?:ou (?:mais|menos)|e poucos|no (?:mínimo|máximo))\b",
    alternative="ou",
    retraction=r"\b(?:desculp\w+|perdão|opa|espere|espera|enganei|engano|errei|erro|errado|corrigindo"
    "|correção|na verdade|aliás|ou melhor|pensando (?:bem|melhor)|retiro|não[,.!])",
    correcting=r"\bcorrigid[oa]",
    multiplier="ao quadrado|ao cubo|dúzias?|dezenas?|pares|e mei[oa]",
    abstentions="desconhecido|desconhecida|não informado|não informada|não especificado|não especificada"
    "|não encontrado|não encontrada|não mencionado|não indicado|não consta|não disponível|indisponível"
    "|não se aplica|nenhum|nenhuma|sem informação|sem dados|não sei",
    refusal=r"\bnão (?:se |é |foi |está )?(?:mencion|indic|especific|inform|aparece|consta|fornec|encontr"
    r"|contém|(?:posso|consigo|possível) (?:determin|respond|sab|encontr))|\bnão (?:há"
    r"|tenho) (?:\w+ )?(?:informaç|dados|menção)",
    yes="sim",
    no="não|falso",
    concluding="portanto|logo|assim|então|no total",
    working="portanto|no total",
    explaining="porque|pois|segundo",
    contrast="mas|porém|contudo",
    condition="caso",
    stating="é|são|foi",
    option="opção|alternativa|letra",
    choosing="é|escolho|é a",
    chosen_after=" (?:é a|está) correta",
    asks_order=r"\borde[mn]",
    asks_every=r"\b(?:todas|soluções|raízes)\b",
    asks_form="fatore|simplifique",
    asks_ratio="razão|proporção",
    asks_exact_date=r"\b(?:dia|mês),? (?:e )?(?:mês|ano)",
    conjunction="e",
    percent="porcent|percentagem",
    scales={"milhares": 3, "milhões": 6, "bilhões": 9},
    scale_heading=r"\bem (milhares|milhões|bilhões)\b(?! de (?!{money}|reais))",
    about=r"\b(?:aproximadamente|cerca de)",
)
