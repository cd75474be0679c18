"""French."""

from scoring.text.language import Language, counted

WORDS = Language(
    answer_markers="réponse",
    negation=r"\bpas\b",
    hedge="peut-être",
    alternative="ou",
    abstentions="non renseigné|inconnu|non précisé|non indiqué|non mentionné|non disponible"
    "|impossible à déterminer",
    yes="oui|vrai",
    no="non|faux",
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
