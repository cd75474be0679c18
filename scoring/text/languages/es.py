"""Spanish."""

from scoring.text.language import Language, counted

WORDS = Language(
    telltale="el los las es son hay y una del está fue por con que se su más pero",
    shape="[ñ¿¡]",
    linking="es|son|era|eran|fue|fueron|será|hay|había|hubo|tiene|tienen|tenía|está|están|se|su|sus"
    "|este|esta|esto|en|por|con|el|la|los|las|lo|un|una|de|del|al|y|que|así|entonces|por lo tanto"
    "|por tanto|exactamente|total|importe|resultado|respuesta|número|cantidad|asciende a|igual a|final"
    "|correcta|correcto|aproximadamente|opción|letra",
    relations="no|nunca|jamás|ni|ningún|ninguna|excepto|salvo|sin|o|y|si|más|menos|antes|después"
    "|entre|sobre|hasta|desde|primer|primera|segundo|segunda|último|última|mitad",
    aside="porque|ya que",
    inflection="(?:[aeoó]s?|[ae]n|aron)",
    harmless=r"\bsin (?:ninguna |lugar a )?dudas?|\bno (?:hay|cabe) (?:ningún |ninguna )?(?:duda|error)\w*"
    r"|\bni más ni menos|\bno s[oó]lo|\bsin errores",
    answer_markers="respuesta final|respuesta",
    answer_phrase=r"\b(?:la|mi) respuesta (?:correcta |final )?es\b",
    question_headings="pregunta|problema|ejercicio|usuario",
    citing="por ejemplo",
    alternative="o",
    retraction=r"\b(?:perdón|perdona|disculp\w+|lo siento|espera|equivoqué|equivocado|error|corrijo"
    "|corrección|rectifico|en realidad|mejor dicho|pensándolo|retiro|no[,.!])",
    correcting=r"\bcorregid[oa]",
    abstentions="desconocido|no especificado|no disponible|no consta|desconocida|no especificada"
    "|no encontrado|no encontrada|no indicado|no indicada|no mencionado|no se menciona|no se indica"
    "|no se especifica|no figura|no aparece|no aplica|ninguno|ninguna|sin datos|sin información|no lo sé"
    "|no sé|no se puede determinar",
    refusal=r"\bno (?:se |lo |está |es )?(?:mencion|indic|especific|figura|aparece|consta|proporcion"
    "|encuentr|encontr|incluye|contiene|dispon|(?:puedo|puede|posible) (?:determin|respond|sab|encontr))"
    r"|\bno (?:hay|tengo) (?:\w+ )?(?:información|datos)",
    yes="sí|verdadero",
    no="no|falso",
    concluding="por (?:lo )?tanto|así que|entonces|en total",
    contrast="pero|sin embargo|aunque",
    stating="es|son|fue",
    asks_quantity="cuánt|importe|precio|suma|calcul",
    asks_order=r"\borden",
    asks_every=r"\b(?:todas|soluciones|raíces)\b",
    asks_form="factoriza|simplifica|desarrolla",
    asks_ratio="razón|proporción",
    asks_exact_date=r"\b(?:día|mes),? (?:y )?(?:mes|año)",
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
    about=r"\b(?:aproximadamente|alrededor de)",
    years="año",
    summary_words="resumen",
    parts_of_a_text=r"palabras\b",
)
