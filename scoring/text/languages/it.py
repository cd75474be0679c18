"""Italian."""

from scoring.text.language import Language

WORDS = Language(
    telltale="il è sono di che gli della nel ci non ho una più",
    linking="è|sono|era|erano|fu|sarà|ci|c'è|ha|hanno|aveva|si|questo|questa|in|nel|nella|per|con|il"
    "|lo|la|l'|gli|le|un|uno|una|di|del|della|dei|al|e|che|quindi|dunque|perciò|pertanto|esattamente"
    "|totale|importo|risultato|risposta|numero|ammonta a|pari a|uguale a|finale|corretta|corretto"
    "|giusta|in tutto|circa|opzione|lettera",
    relations="non|mai|né|nessun|nessuna|tranne|senza|o|oppure|e|se|più|meno|prima|dopo|tra|fra|sopra"
    "|sotto|oltre|fino|primo|secondo|ultimo|metà",
    aside="perché|poiché",
    inflection="[aeioò]",
    harmless=r"\bsenza (?:alcun )?dubbio|\bnon (?:c'è|ci sono) (?:alcun |nessun )?(?:dubbi|error)\w*"
    r"|\bnessun errore|\bné più né meno|\bnon solo",
    answer_markers="risposta finale|risposta",
    answer_phrase=r"\b(?:la|mia) risposta (?:corretta |giusta |finale |esatta )?è\b",
    question_headings="domanda|esercizio|utente",
    citing="(?:ad|per) esempio",
    alternative="o|oppure",
    retraction=r"\b(?:scus[ai]\w*|aspetta|sbagliat[oa]|errore|correggo|correzione|rettifico|in realtà|anzi"
    "|o meglio|ripensandoci|ritiro|no[,.!])",
    abstentions="sconosciuto|sconosciuta|non specificato|non specificata|non indicato|non indicata"
    "|non trovato|non trovata|non disponibile|non presente|non menzionato|non riportato|non applicabile"
    "|nessuno|nessuna|nessuna informazione|assente|non lo so|n.d",
    refusal=r"\bnon (?:è |viene |sono |ho )?(?:stat[oa] )?(?:menzion|indic|specific|riport|compare"
    "|present[ei]|fornis|fornit|trov|contiene|disponibil|(?:posso|possibile) (?:determin|rispond|sap"
    r"|trov))|\bnessuna (?:informazione|menzione)|\bnon (?:ci sono|ho) informazioni",
    yes="sì",
    no="no|falso",
    concluding="quindi|dunque|perciò|pertanto|in totale",
    contrast="ma|però|tuttavia",
    stating="è|sono",
    asks_quantity=r"\bquant[aeio]|importo|prezzo|somma|calcol",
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
