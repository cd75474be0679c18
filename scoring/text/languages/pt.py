"""Portuguese."""

from scoring.text.language import Language

WORDS = Language(
    telltale="é são há não uma os foi em com um da dos das tem está",
    shape="ão|ões",
    linking="é|são|era|eram|foi|foram|será|há|havia|houve|tem|têm|tinha|está|estão|existem|ele|ela"
    "|isso|este|esta|em|na|nas|por|com|os|as|um|uma|de|do|da|dos|das|ao|e|que|portanto|logo|assim|então"
    "|exatamente|no total|total|montante|resultado|resposta|número|quantidade|igual a|final|correta"
    "|correto|aproximadamente|opção|alternativa|letra",
    relations="não|nunca|jamais|nem|nenhum|nenhuma|exceto|sem|ou|e|se|mais|menos|antes|depois|entre"
    "|acima|abaixo|até|primeiro|segundo|último|metade",
    aside="porque|pois",
    inflection="(?:[aeo]s?|[ae]m|ou)",
    harmless=r"\bsem (?:sombra de )?dúvidas?|\bnão há (?:nenhuma? )?(?:dúvida|erro)s?|\bnem mais nem menos"
    r"|\bnão só|\bsem erros?",
    answer_markers="resposta final|resposta",
    answer_phrase=r"\b(?:a|minha) resposta (?:correta |certa |final )?é\b",
    question_headings="pergunta|questão|exercício|usuário",
    citing="por exemplo",
    alternative="ou",
    retraction=r"\b(?:desculp\w+|perdão|opa|espere|espera|enganei|engano|errei|erro|errado|corrigindo"
    "|correção|na verdade|aliás|ou melhor|pensando (?:bem|melhor)|retiro|não[,.!])",
    correcting=r"\bcorrigid[oa]",
    abstentions="desconhecido|desconhecida|não informado|não informada|não especificado|não especificada"
    "|não encontrado|não encontrada|não mencionado|não indicado|não consta|não disponível|indisponível"
    "|não se aplica|nenhum|nenhuma|sem informação|sem dados|não sei",
    refusal=r"\bnão (?:se |é |foi |está )?(?:mencion|indic|especific|inform|aparece|consta|fornec|encontr"
    r"|contém|(?:posso|consigo|possível) (?:determin|respond|sab|encontr))|\bnão (?:há"
    r"|tenho) (?:\w+ )?(?:informaç|dados|menção)",
    yes="sim",
    no="não|falso",
    concluding="portanto|logo|assim|então|no total",
    contrast="mas|porém|contudo",
    stating="é|são|foi",
    asks_quantity=r"\bquant[ao]|preço|soma|calcul",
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
