"""Italian."""

from scoring.text.language import Language

WORDS = Language(
    telltale="il è sono di che gli della nel ci non ho una più",
    plain="è sono era erano fu sarà ci c'è ha hanno aveva si questo questa e in nel nella per con quindi"
    " dunque perciò pertanto allora esattamente totale somma importo risultato risposta numero quantità"
    " valore prezzo data resta restano rimangono costa vale misura pesa dura contiene comprende registra"
    " indica riporta otteniamo fa ammonta pari uguale finale corretta corretto giusta tutto circa grazie"
    " proprio solo soltanto davvero ora già anche certamente",
    links="il lo la gli le un uno una di del della dei al",
    past=r"\w{3,}(?:ato|uto|ito|ò|ano|ono)",
    determiner="una?|il|la",
    harmless=r"\bsenza (?:alcun )?dubbio|\bnon (?:c'è|ci sono) (?:alcun |nessun )?(?:dubbi|error)\w*"
    r"|\bnessun errore|\bné più né meno|\bnon solo",
    answer_markers="risposta finale|risposta",
    answer_phrase=r"\b(?:la|mia) risposta (?:corretta |giusta |finale |esatta )?è\b",
    question_headings="domanda|esercizio|utente",
    citing="(?:ad|per) esempio",
    negation=r"\b(?:non|mai|né|nemmeno|neanche|nessun[oa]?|tranne|eccetto|invece di|anziché"
    r"|tutt'altro che)\b",
    hedge="forse|probabilmente|possibilmente|potrebbe(?:ro)?|credo che|magari",
    denial_after=",? (?:non (?:è|sono)|è (?:sbagliat|errat|fals))",
    bound="(?:più|meno|maggiore|minore|metà|doppio|prima) d(?:i|el)|almeno|al (?:massimo|minimo|più)"
    r"|fino al?|oltre|(?:superior|inferior)[ei] a|supera\w*|sopra|sotto|tra|fra|dopo(?: il)?|quasi"
    r"|(?:super|ecced|sfior)\w+",
    bound_after=r"(?: \w{1,20})?,? (?:o (?:più|meno)|e (?:passa|oltre)|al (?:massimo|minimo))\b",
    alternative="o|oppure",
    retraction=r"\b(?:scus[ai]\w*|aspetta|sbagliat[oa]|errore|correggo|correzione|rettifico|in realtà|anzi"
    "|o meglio|ripensandoci|ritiro|no[,.!])",
    multiplier="al quadrato|al cubo|dozzin[ae]|decin[ae]|paia|mila|e mezz[oa]",
    abstentions="sconosciuto|sconosciuta|non specificato|non specificata|non indicato|non indicata"
    "|non trovato|non trovata|non disponibile|non presente|non menzionato|non riportato|non applicabile"
    "|nessuno|nessuna|nessuna informazione|assente|non lo so|n.d",
    refusal=r"\bnon (?:è |viene |sono |ho )?(?:stat[oa] )?(?:menzion|indic|specific|riport|compare"
    "|present[ei]|fornis|fornit|trov|contiene|disponibil|(?:posso|possibile) (?:determin|rispond|sap"
    r"|trov))|\bnessuna (?:informazione|menzione)|\bnon (?:ci sono|ho) informazioni",
    yes="sì",
    no="no|falso",
    concluding="quindi|dunque|perciò|pertanto|in totale",
    working="quindi|dunque|in totale",
    explaining="perché|poiché|secondo",
    contrast="ma|però|tuttavia",
    condition="qualora",
    stating="è|sono",
    option="opzione|lettera|la",
    choosing="è|scelgo|è la",
    chosen_after=" è (?:quella )?corretta",
    asks_order=r"\bordin[ae]\b",
    asks_every=r"\b(?:tutte|soluzioni|radici)\b",
    asks_form="scomponi|semplifica",
    asks_ratio="rapporto",
    asks_exact_date=r"\b(?:giorno|mese),? (?:e )?(?:mese|anno)",
    conjunction="e",
    minus=r"\bmeno ",
    percent="percentuale",
    scales={"migliaia": 3, "milioni": 6, "miliardi": 9},
    scale_heading=r"\bin (migliaia|milioni|miliardi)\b(?! di (?!{money}|euro))",
    about=r"\bcirca",
)
