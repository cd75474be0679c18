"""German."""

from scoring.text.language import Language, counted

WORDS = Language(
    telltale="der das ist sind und ein eine einen ich nicht kein keine mit von zu den dem im auf gibt es"
    " wir wird wurde",
    shape="ß",
    linking="ist|sind|war|waren|wird|wurde|wurden|hat|haben|hatte|gibt|es|er|sie|dies|diese|dieser|in|im"
    "|am|an|für|mit|bei|der|die|das|den|dem|des|ein|eine|einen|von|vom|und|sich|also|somit|daher"
    "|folglich|genau|insgesamt|betrag|gesamtbetrag|summe|ergebnis|antwort|anzahl|beträgt|betragen"
    "|betrug|lautet|heißt|ergibt|richtig|richtige|korrekt|etwa|rund|ungefähr|circa|ca|stück|option"
    "|buchstabe|liegt",
    relations="nicht|kein|keine|keinen|nie|weder|außer|ohne|oder|und|wenn|als|mehr|weniger|vor|nach"
    "|über|unter|zwischen|bis|ab|erste|zweite|letzte|hälfte",
    aside="weil|denn|da",
    inflection="(?:e[mnrs]?|s|te?n?)",
    harmless=r"\b(?:kein(?:en)?|ohne) (?:zweifel|fehler)|\bnicht nur|\bnicht mehr und nicht weniger",
    answer_markers="endgültige antwort|endantwort|antwort",
    answer_phrase=r"\b(?:die|meine) (?:richtige |korrekte |endgültige )?antwort (?:ist|lautet)(?: also"
    r"| daher)?\b",
    question_headings="frage|aufgabe|benutzer|nutzer",
    citing=r"zum beispiel|z\. ?b",
    alternative="oder",
    retraction=r"\b(?:entschuldig\w+|verzeihung|moment|warte|halt[,!]|korrektur|korrigiere|fehler|irrtum"
    "|geirrt|vertan|verrechnet|verzählt|falsch|eigentlich|tatsächlich sind|doch (?:nicht|eher)"
    "|stimmt nicht|richtig (?:ist|sind|wäre)|nehme .{0,20}zurück|nein[,.!])",
    correcting=r"\bkorrigiert",
    abstentions="nicht vorhanden|nicht verfügbar|unbekannt|nicht angegeben|keine angabe|k.a"
    "|nicht gefunden|nicht genannt|nicht erwähnt|nicht enthalten|nicht bekannt|nicht ersichtlich"
    "|nicht auffindbar|nicht ermittelbar|nicht zutreffend|keine angaben|keine information"
    "|keine informationen|keine|entfällt|fehlt|k. a|ich weiß es nicht|weiß ich nicht",
    refusal=r"\bnicht (?:\w+ ){0,3}(?:angegeben|genannt|erwähnt|enthalten|aufgeführt|finden|gefunden"
    r"|bestimm|ermitt|beantwort|ersichtlich|hervor|entnehmen)|\bkeine?n? (?:\w+ ){0,2}(?:angabe"
    r"|information|hinweis|angegeben|genannt|erwähnt)|\b(?:nennt|enthält|erwähnt) (?:\w+ ){0,2}kein",
    yes="ja|wahr",
    no="nein|falsch",
    concluding="also|somit|daher|folglich|insgesamt",
    contrast="aber|jedoch|allerdings",
    stating="ist|sind|lautet|heißt",
    asks_quantity="wie ?viel|wie (?:hoch|lang|groß)|betrag|preis|summe|berechn",
    asks_order=r"reihenfolge|sortier|\bordne",
    asks_every=r"\b(?:alle|lösungen|nullstellen)\b",
    asks_form="faktorisier|vereinfach|ausmultipl",
    asks_ratio="verhältnis",
    asks_exact_date=r"\b(?:tag|monat),? (?:und )?(?:monat|jahr)",
    numbers=counted("null ein|eins|eine zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn")
    | counted("vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn", 14)
    | counted("zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig hundert", 20, 10),
    articles="ein|eine",
    conjunction="und",
    ordinals=counted("erste|ersten|erstes zweite|zweiten|zweites dritte|dritten|drittes", 1)
    | counted("vierte|vierten|viertes", 4),
    months={"mrz": 3, "jänner": 1},
    percent="prozent",
    scales=counted("tausend|tsd millionen|mio milliarden|mrd", 3, 3),
    never_scaled="je aktie",
    over=r"\büber",
    under=r"\bknapp",
    about=r"\b(?:rund|etwa|ungefähr|circa|ca\.)",
    range_words="bis",
    years="jahr",
    summary_words="zusammenfassung",
    parts_of_a_text=r"wörtern?\b",
)
