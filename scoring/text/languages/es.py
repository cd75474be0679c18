"""Spanish."""

from scoring.text.language import Language, counted

WORDS = Language(
    answer_markers="respuesta",
    hedge="quizás",
    abstentions="desconocido|no especificado|no disponible|no consta",
    yes="sí|verdadero",
    no="no|falso",
    numbers=counted("cero un|uno|una dos tres cuatro cinco seis siete ocho nueve diez once doce trece")
    | counted("catorce quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno|veintiún", 14)
    | counted("veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho", 22)
    | counted("veintinueve", 29)
    | counted("treinta cuarenta cincuenta sesenta setenta ochenta noventa cien|ciento", 30, 10)
    | counted("doscientos trescientos cuatrocientos quinientos seiscientos setecientos", 200, 100)
    | counted("ochocientos novecientos", 800, 100),
    articles="un|una",
    conjunction="y",
    ordinals=counted("primer segundo tercer cuarto", 1),
    months={"setiembre": 9},
    minus=r"\bmenos ",
    percent="porcent",
    scales={"miles": 3, "millones": 6},
    scale_heading=r"\ben (miles|millones)\b(?! de (?!{money}|dólares))",
    never_scaled="por acción",
    over=r"\bmás de",
    under=r"\bcasi",
    years="año",
    summary_words="resumen",
    parts_of_a_text=r"palabras\b",
)
