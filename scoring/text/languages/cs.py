"""Czech."""

from scoring.text.language import Language

WORDS = Language(
    telltale="je jsou byl byla bylo byly se ve že jako pro který která které jsem není",
    shape="[řěů]",
    linking="je|jsou|byl|byla|bylo|byly|byli|bude|má|mají|měl|měla|mělo|se|si|to|v|ve|na|z|ze|s|a"
    "|tedy|takže|proto|přesně|celkem|výsledek|odpověď|počet|číslo|datum|činí|činil|činila"
    "|přibližně|zhruba|rok|roku|roce|dne|který|která|které|kterou",
    relations="ne|není|nejsou|nebyl|nebyla|nebylo|nikdy|ani|kromě|bez|nebo|či|a|než|více|méně|před"
    "|po|přes|nad|pod|mezi|až|od|do|první|druhý|poslední",
    aside="protože|který|která|které|kdy",
    inflection="(?:[aáeéěiíouůyý]{1,2}|[eéíý]m|ho|ch|ov[aiy])",
    answer_markers="odpověď",
    question_headings="otázka|úloha",
    alternative="nebo|či",
    retraction=r"\b(?:omlouvám|promiňte|pardon|oprava|opravuji|chyba|spletl|vlastně|ve skutečnosti"
    "|ne[,.!])",
    abstentions="nevím|neznámé|neznámý|neuvedeno|není uvedeno|nenalezeno|není známo|není k dispozici",
    refusal=r"\b(?:nemám|nemáme) (?:\w+ ){0,3}(?:informac|údaj|přístup|dispozici)|\b(?:nemohu|nemůžu"
    r"|nedokážu|nelze) (?:\w+ ){0,3}(?:určit|poskytnout|odpovědět|potvrdit|uvést|říci|sdělit|najít)"
    r"|\b(?:nevím|neznám|neuvádí)\b|\b(?:není|nejsou) (?:\w+ )?(?:uveden|znám|k dispozici)",
    yes="ano",
    no="ne",
    concluding="tedy|takže|proto|celkem",
    contrast="ale|však|avšak|nicméně",
    stating="je|byl|byla|bylo",
    asks_quantity="kolik|částka|cena|vypoč",
    asks_order="pořadí|seřaď",
    asks_exact_date=r"\b(?:den|dne|dni|měsíc[ei]?),? (?:a )?(?:den|měsíc|ro[kc])",
    conjunction="a",
    minus=r"\bmínus ",
    percent="procent",
    about=r"\b(?:přibližně|asi|zhruba)",
)
