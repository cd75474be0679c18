"""French."""

from scoring.text.language import Language, counted

WORDS = Language(
    telltale="le les est sont une du des au aux et il elle c'est n'est pas dans pour avec je qui ce cette"
    " aucun aucune été",
    plain="est sont était étaient sera soit fait font c'est il elle ils elles on y a ont avait nous je"
    " j'ai ce cet cette cela ça et en dans sur pour par avec donc ainsi alors finalement exactement bien"
    " total totale somme montant résultat réponse nombre valeur prix date reste restent vaut coûte compte"
    " contient comprend mesure pèse dure obtient obtenons donne trouve indique mentionne enregistre"
    " s'élève égal égale final finale bonne correcte tout environ ttc ht merci voilà effectivement"
    " précisément seulement juste encore maintenant aussi bel doute",
    links="le la les l un une de d du des à au aux",
    past=r"\w{3,}(?:ée?s?|u|ait|aient|ent)",
    determiner="une?|le|la|son|sa",
    harmless=r"\bsans (?:aucun )?doute\b|\b(?:pas d'|aucune |sans )erreur|\baucun doute|\bni plus ni moins"
    r"|\bnon seulement|\bn'(?:est|y a|a|en reste) que?\b",
    answer_markers="réponse finale|réponse",
    answer_phrase=r"\b(?:la|ma) (?:bonne )?réponse (?:finale |correcte )?est(?: donc)?\b",
    question_headings="problème|exercice|utilisateur",
    citing="par exemple",
    negation=r"\b(?:pas|ne|jamais|ni|aucune?|nullement|guère|sauf|loin de|au lieu de)\b|\bn'",
    hedge="peut-être|probablement|sans doute|possiblement|pourrait|serait|je (?:crois|pense|suppose)",
    denial_after=",? (?:n'est|(?:c')?est (?:faux|fausse|incorrect|erroné))",
    bound="(?:plus|moins|près|au-delà|au-dessus|en dessous|en deçà|moitié|double) d[e']|au (?:moins|plus"
    r"|maximum|minimum)|jusqu'(?:à|au)|(?:supérieur|inférieur)e?s? à|dépasse\w*|entre|avant(?: le)?"
    r"|après(?: le)?|à partir d[eu]|presque|(?:dépass|excéd|frôl)\w+",
    bound_after=r"(?: \w{1,20})?,? (?:ou (?:plus|moins)|et plus|au (?:moins|plus|maximum|minimum)|maximum"
    r"|minimum)\b|.{0,12} au bas mot",
    alternative="ou",
    retraction=r"\b(?:pardon|désolée?|oups|attende?[sz]|en fait|en réalité|erreur|trompée?|rectifi\w+"
    "|je (?:me )?corrige|plutôt|je retire|c'est faux|réflexion faite|après réflexion|non[,.!])",
    correcting=r"\bcorrigée?",
    multiplier="au carré|au cube|douzaines?|dizaines?|centaines?|paires?|et demie?|et quart",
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
    working="donc|ainsi|au total",
    explaining="car|parce que|puisque|selon",
    contrast="mais|cependant|toutefois",
    condition="si",
    stating="est|sont|c'est",
    option="option|choix|lettre|la",
    choosing="est|choisis|c'est|donc|est la|c'est la",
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
