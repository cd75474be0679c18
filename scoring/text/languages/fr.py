"""French."""

from scoring.text.language import Language, counted

WORDS = Language(
    telltale="le les est sont une du des au aux et il elle c'est n'est pas dans pour avec je qui ce cette"
    " aucun aucune été",
    linking="est|sont|était|étaient|sera|soit|c'est|il|elle|ils|elles|y|a|ont|avait|ce|cet|cette|cela"
    "|en|dans|sur|pour|par|avec|le|la|les|l'|un|une|de|d'|du|des|à|au|aux|et|qui|que|se|donc|ainsi"
    "|alors|exactement|bien|total|totale|montant|résultat|réponse|nombre|s'élève à|égal à"
    "|égale à|final|finale|bonne|correcte|en tout|environ|ttc|option|choix|lettre|vaut|fait|font",
    relations="pas|ne|n|jamais|ni|aucun|aucune|sauf|sans|ou|et|si|plus|moins|avant|après|entre|sous"
    "|premier|première|deuxième|dernier|dernière|moitié",
    aside="car|parce que|puisque",
    inflection="(?:ée?s?|ent|e?s|er?)",
    harmless=r"\bsans (?:aucun )?doute\b|\b(?:pas d'|aucune |sans )erreur|\baucun doute|\bni plus ni moins"
    r"|\bnon seulement|\bn'(?:est|y a|a|en reste) que?\b",
    answer_markers="réponse finale|réponse",
    answer_phrase=r"\b(?:la|ma) (?:bonne )?réponse (?:finale |correcte )?est(?: donc)?\b",
    question_headings="problème|exercice|utilisateur",
    citing="par exemple",
    alternative="ou",
    retraction=r"\b(?:pardon|désolée?|oups|attende?[sz]|en fait|en réalité|erreur|trompée?|rectifi\w+"
    "|je (?:me )?corrige|plutôt|je retire|c'est faux|réflexion faite|après réflexion|non[,.!])",
    correcting=r"\bcorrigée?",
    abstentions="non renseigné|inconnu|non précisé|non indiqué|non mentionné|non disponible"
    "|impossible à déterminer|introuvable|non trouvé|non trouvée|non spécifié|non spécifiée|non précisée"
    "|non indiquée|non mentionnée|non renseignée|inconnue|non fourni|non communiqué|indisponible|aucun"
    "|aucune|néant|sans objet|absent|absente|je ne sais pas|aucune information|indéterminé|n/d",
    refusal=r"\bn(?:e |')(?:\w+ ){0,2}(?:mentionn|précis|indiqu|figur|spécifi|fourni|contien|trouv|apparaî"
    r"|sais|dispose|donne)\w* (?:pas|aucun|nulle)|\bn(?:e |')\w+ pas (?:été )?(?:mentionn|précis|indiqu"
    r"|spécifi|fourni|trouv|disponible|répondre|détermin)|\bimpossible (?:de|à) (?:répondre|déterminer"
    r"|savoir|dire)|\baucune? [\w ]{1,30} n'(?:est|apparaît)|\baucune (?:information|mention)",
    yes="oui|vrai",
    no="non|faux",
    concluding="donc|ainsi|au total|par conséquent|finalement|en tout",
    contrast="mais|cependant|toutefois",
    stating="est|sont|c'est",
    asks_quantity="combien|montant|prix|somme|calcul",
    asks_order=r"\bordre|\bclasse[zr]|\btrie[zr]|\brange[zr]",
    asks_every=r"\b(?:toutes|racines|résou\w+)\b",
    asks_form="factoris|développe|simplifi",
    asks_ratio=r"\brapport\b",
    asks_exact_date=r"\b(?:jour|mois),? (?:et )?(?:mois|année)",
    numbers=counted("zéro un|une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze")
    | counted("quinze seize", 15)
    | counted("vingt trente quarante cinquante soixante septante huitante nonante cent|cents", 20, 10)
    | dict.fromkeys(["quatre-vingt", "quatre-vingts", "quatre vingt", "quatre vingts"], 80),
    articles="un|une",
    conjunction="et",
    ordinals=counted("premier deuxième|seconde troisième quatrième", 1),
    minus=r"\bmoins ",
    percent="pourcent",
    scales=counted("milliers million|millions milliard|milliards|md|mds", 3, 3),
    scale_heading=r"\ben {scale}\b(?! de (?!{money}))",
    never_scaled="par action|effectif",
    over=r"\bplus de",
    under=r"\b(?:près de|presque)",
    about=r"\benviron",
    range_words="à|et",
    cents=r"centimes?\b",
    basis_points="points? de base",
    years="an",
    summary_words="résumé|voici",
    parts_of_a_text=r"(?:mots|phrases|lignes|points clés)\b",
    unfinished_ending=r"(?<![\w'’-])(?:le|la|les|une?|des?|du|et|ou|à|aux?|avec|pour|par|en|qui|que|dont)"
    r"|\b[ld]['’]",
)
