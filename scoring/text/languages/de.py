"""German."""

from scoring.text.language import Language, counted

WORDS = Language(
    answer_markers="antwort",
    negation=r"\b(?:nicht|kein\w{0,2})\b",
    hedge="vielleicht",
    alternative="oder",
    abstentions="nicht vorhanden|nicht verfügbar|unbekannt|nicht angegeben|keine angabe|k.a",
    yes="ja|wahr",
    no="nein|falsch",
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
    about=r"\b(?:rund|etwa)",
    range_words="bis",
    years="jahr",
    summary_words="zusammenfassung",
    parts_of_a_text=r"wörtern?\b",
)
