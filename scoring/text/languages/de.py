"""German."""

from scoring.text.language import Language, counted

WORDS = Language(
    telltale="der das ist sind und ein eine einen ich nicht kein keine mit von zu den dem im auf gibt es"
    " wir wird wurde",
    shape="ß",
    plain="ist sind war waren wird wurde wurden hat haben hatte gibt es er sie wir ich man dies diese"
    " dieser und in im am für mit bei also somit daher damit folglich genau insgesamt zusammen gesamt"
    " summe betrag gesamtbetrag ergebnis antwort anzahl wert preis datum beträgt betragen betrug lautet"
    " ergibt macht kostet enthält umfasst bleiben bleibt übrig liegt lag dauert wiegt misst zählt nennt"
    " sich noch gleich richtig richtige korrekt etwa rund ungefähr circa ca stück danke zweifellos"
    " natürlich tatsächlich wirklich nur jetzt nun auch exakt sicher gab liegen stehen befinden",
    links="der die das den dem des ein eine einen von vom zu auf um",
    past=r"\w{3,}(?:te|ten|t)",
    determiner="eine[nm]?|der|die|das",
    harmless=r"\b(?:kein(?:en)?|ohne) (?:zweifel|fehler)|\bnicht nur|\bnicht mehr und nicht weniger",
    answer_markers="endgültige antwort|endantwort|antwort",
    answer_phrase=r"\b(?:die|meine) (?:richtige |korrekte |endgültige )?antwort (?:ist|lautet)(?: also"
    r"| daher)?\b",
    question_headings="frage|aufgabe|benutzer|nutzer",
    citing=r"zum beispiel|z\. ?b",
    negation=r"\b(?:nicht|kein\w*|nie(?:mals)?|weder|mitnichten|kaum|außer|statt|anstatt)\b",
    hedge="vielleicht|vermutlich|wahrscheinlich|möglicherweise|eventuell|wohl|könnten?|angeblich",
    denial_after=r",? (?:ist|sind|wäre|stimmt) (?:\w+ )?(?:nicht|falsch)",
    bound="(?:mehr|weniger|größer|kleiner|höher|niedriger) als|mindestens|höchstens|wenigstens|maximal"
    "|minimal|über|unter|bis(?: zu[m]?)?|zwischen|(?:vor|nach) dem|ab|knapp|fast|hälfte von|überst(?:eig"
    r"|ieg)\w*|überschr\w+|gut",
    bound_after=r"(?: \w{1,20})? (?:(?:oder|und) (?:mehr|weniger)|höchstens|mindestens)\b",
    alternative="oder",
    retraction=r"\b(?:entschuldig\w+|verzeihung|moment|warte|halt[,!]|korrektur|korrigiere|fehler|irrtum"
    "|geirrt|vertan|verrechnet|verzählt|falsch|eigentlich|tatsächlich sind|doch (?:nicht|eher)"
    "|stimmt nicht|richtig (?:ist|sind|wäre)|nehme .{0,20}zurück|nein[,.!])",
    correcting=r"\bkorrigiert",
    multiplier=r"dutzend|paar|hoch(?= \d)|zum quadrat|drittel|viertel|zehntel",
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
    working="somit|daher|insgesamt",
    explaining="weil|denn|da|laut",
    contrast="aber|jedoch|allerdings",
    condition="wenn|falls|ob",
    stating="ist|sind|lautet|heißt",
    option="option|buchstabe",
    choosing="ist|lautet|wähle|also",
    chosen_after=" ist (?:richtig|korrekt)",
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
