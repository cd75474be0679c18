"""Spanish."""

from scoring.text.language import Language, counted

WORDS = Language(
    telltale="el los las es son hay y una del está fue por con que se su más pero",
    shape="[ñ¿¡]",
    plain="es son era eran fue fueron será hay había tiene tienen tenía está están se su sus este esta"
    " esto eso y en por para con así entonces tanto exactamente total suma importe resultado respuesta"
    " número cantidad valor precio fecha queda quedan cuesta vale mide pesa dura contiene incluye"
    " registra indica muestra obtenemos resulta asciende igual final correcta correcto aproximadamente"
    " unos unas gracias efectivamente realmente justo solo sólo claramente ahora ya también hubo existen"
    " da",
    links="el la los las lo un una de del al",
    past=r"\w{3,}(?:ó|aron|ieron|ado|ido)",
    determiner="una?|el|la|su",
    harmless=r"\bsin (?:ninguna |lugar a )?dudas?|\bno (?:hay|cabe) (?:ningún |ninguna )?(?:duda|error)\w*"
    r"|\bni más ni menos|\bno s[oó]lo|\bsin errores",
    answer_markers="respuesta final|respuesta",
    answer_phrase=r"\b(?:la|mi) respuesta (?:correcta |final )?es\b",
    question_headings="pregunta|problema|ejercicio|usuario",
    citing="por ejemplo",
    negation=r"\b(?:no|nunca|jamás|ni|tampoco|ningun[oa]|ningún|excepto|salvo|en (?:vez|lugar) de"
    r"|lejos de)\b",
    hedge="quizás|quizá|tal vez|a lo mejor|probablemente|posiblemente|podrían?|puede que|creo que",
    denial_after=",? (?:no (?:es|son)|es (?:incorrect|fals|erróne))",
    bound="(?:más|menos|mayor|menor|cerca|encima|debajo|mitad|doble) (?:de|que)|al menos|por lo menos"
    r"|como (?:mínimo|máximo|mucho)|hasta|(?:superior|inferior)(?:es)? a|supera\w*(?: l[oa]s)?|entre"
    r"|(?:antes|después) del?|casi|(?:super|exced|rebas|roz)\w+(?: l[oa]s)?",
    bound_after=r"(?: \w{1,20})?,? (?:o (?:más|menos)|y pico|como (?:mínimo|máximo|mucho))\b",
    alternative="o",
    retraction=r"\b(?:perdón|perdona|disculp\w+|lo siento|espera|equivoqué|equivocado|error|corrijo"
    "|corrección|rectifico|en realidad|mejor dicho|pensándolo|retiro|no[,.!])",
    correcting=r"\bcorregid[oa]",
    multiplier="al cuadrado|al cubo|docenas?|decenas?|pares|y medi[oa]|y cuarto",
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
    working="por (?:lo )?tanto|así que|en total",
    explaining="porque|ya que|según",
    contrast="pero|sin embargo|aunque",
    condition="si",
    stating="es|son|fue",
    option="opción|letra|la",
    choosing="es|elijo|es la",
    chosen_after=" es (?:la )?correcta",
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
