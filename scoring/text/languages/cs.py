"""Czech."""

from scoring.text.language import Language

WORDS = Language(
    telltale="je jsou byl byla bylo byly se ve že jako pro který která které jsem není",
    shape="[řěů]",
    plain="je jsou byl byla bylo byly byli bude má mají měl měla mělo se si to v ve na za tedy takže"
    " proto přesně celkem celkový součet částka výsledek odpověď počet číslo hodnota cena datum činí"
    " činil činila stojí váží měří trvá obsahuje zbývá dosahuje dosáhl získal získala přibližně asi"
    " zhruba rok roku roce dne den věku",
    links="z ze s",
    past=r"\w{3,}(?:l[aoiy]?|[áeí]no|uje)",
    answer_markers="odpověď",
    question_headings="otázka|úloha",
    negation=r"\b(?:ne|není|nejsou|nebyl[aoiy]?|nemá|nemají|neměl[aoiy]?|nečiní|nikoliv?|nikdy|ani|kromě"
    r"|místo)\b",
    hedge="možná|snad|pravděpodobně|patrně|zřejmě|mohl[aoy]? (?:by )?být|by mohl[aoy]?|je možné",
    denial_after=",? (?:není|nejsou|je (?:špatně|chybn))",
    bound="(?:více?|méně|míň) než|alespoň|aspoň|nejméně|nejvýše|minimálně|maximálně|přes|nad|pod|až|mezi"
    r"|před|téměř|překroč\w+|přes[aá]h\w+",
    bound_after=r"(?: \w{1,20})? (?:a|nebo) (?:více?|méně)\b",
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
    explaining="protože|podle",
    contrast="ale|však|avšak|nicméně",
    condition="pokud|kdyby|zda",
    stating="je|byl|byla|bylo",
    asks_order="pořadí|seřaď",
    asks_exact_date=r"\b(?:den|dne|dni|měsíc[ei]?),? (?:a )?(?:den|měsíc|ro[kc])",
    conjunction="a",
    minus=r"\bmínus ",
    percent="procent",
    about=r"\b(?:přibližně|asi|zhruba)",
)
