"""English."""

from scoring.text.language import Language, counted

_NOT = r"(?:\bnot|n't|\bnever|\bcannot)"
_TELL = r"determin|answer|calculat|comput|(?:say|tell|find|found|know)\b|infer|deriv|confirm|verif|ascertain"
_STATE = r"provid|stat(?:e|ed)\b|specif|mention|giv(?:e|en)\b|indicat|disclos|report(?:ed)?\b|list(?:ed)?\b"
_FACTS = r"(?:information|data|details?|context|mention|figures?|records?|indication)\b"

WORDS = Language(
    telltale="the it its it's there and are with that this has have were which by from he she they his"
    " her you your be not but will can if let know like any me would what who when where how two three"
    " four five seven eight nine twelve anything else thanks",
    shape=r"[a-z]{3}(?:ed|ly|ous|ght)\b|\b(?:is|was) an?\b",
    linking="is|are|was|were|be|been|being|has|have|had|do|does|did|would|will|'s|it|its|there|here|this"
    "|that|these|those|he|she|they|we|i|you|his|her|their|my|your|which|who|what|where|when|a|an|the|of"
    "|in|on|at|for|with|as|and|to|from|by|so|thus|hence|therefore|exactly|indeed|simply|finally|overall"
    "|altogether|in all|in conclusion|about|approximately|approx|roughly|around|answer|result|total"
    "|number|amount|value|count|date|year|name|label|category|class|sentiment|intent|stance|topic"
    "|rating|score|option|options|choice|letter|final|correct|right answer|equal|equals|equal to|comes to"
    "|come to|came to|amounts to|comes from|come from|came from|makes|gives|get|called|named|known as"
    "|referred to as|titled|located|stands for|refers to|referring to|choose|pick|select"
    "|and nothing else|us|whom|percent|percentage|fiscal|calculated|expressed|statement|sure|of course"
    "|good question|according to|based on|provided|text|document|passage|context|information",
    relations="not|n't|no|never|nor|neither|cannot|without|except|or|and|but|if|unless|whether|either"
    "|than|more|less|fewer|most|least|before|after|until|since|over|under|above|below|between|within|up"
    "|near|off|out|against|could|might|may|should|first|second|third|last|next|previous|former|vice"
    "|half|twice|double|times|plus|minus|each|per",
    directions="from|to|by",
    aside="because|since|which|who|whose|where|when|meaning",
    inflection="(?:ie[sd]|e[sd]|ing|[esy])",
    irregular_verbs="write wrote written|sing sang sung|win won|give gave given|take took taken"
    "|make made|run ran|begin began begun|become became|build built|buy bought|sell sold|pay paid"
    "|spend spent|hold held|lead led|leave left|come came|go went gone|find found|grow grew grown"
    "|fall fell fallen|rise rose risen|speak spoke spoken|say said|see saw seen|get got|die died"
    "|fly flew flown|draw drew drawn|meet met|lose lost|shoot shot|teach taught|fight fought"
    "|stand stood|mean meant|eat ate eaten|drive drove driven|send sent|use used|sink sank sunk"
    "|wear wore worn",
    harmless=r"\b(?:no|without(?: a| any)?) (?:doubt|mistakes?|errors?|corrections?)\b",
    answer_markers="answer",
    answer_phrase=r"\b(?:the|my|our)(?: final| correct| right| best)? answer (?:is|would be|must be)\b"
    r"|\bthe (?:correct|right|best) (?:option|choice) is\b",
    phrase_cues="option is|choice is",
    question_headings="question|q|problem|exercise|next question|new question|user|human|instruction",
    not_own="wrong|incorrect|of the|for the|your|previous|earlier|example|sample",
    citing=r"such as|for (?:example|instance)|e\.g|like|(?:the )?form(?:at)?(?: is| of)?|template|example",
    placeholder="(?:(?:your|the|my|final|insert|put) )*(?:answer|number|letter|value|result|option|choice"
    "|integer|text)(?: goes)?(?: here)?",
    alternative="or",
    retraction=r"\b(?:oops|hmm+|scratch that|on second thoughts?|on reflection|(?:up)?on closer|i meant?"
    r"|(?:my|a) mistake|a typo|off by|i was wrong|i (?:forgot|missed|overlooked|mis\w+)|correction"
    "|corrected|revised|make that|or rather|disregard|ignore (?:that|this|the above)|take (?:that"
    r"|it) back|chang\w+ my (?:answer|mind)|apologi[sz]e|apologies|let me (?:re(?!st|m|cap)|correct)\w*"
    r"|re-?(?:check|calculat|count)\w*|(?:count|look|check|read)ing again|guess|not (?:sure|certain)"
    "|just kidding|should (?:be|have been|read)|(?:correct|right|real|actual|true) answer is|(?:is|was"
    r"|it's) actually|(?:next|now|then),? (?:we|i|let)|still need)\b|(?:\bis|\bwas|\bare|'s|\bbe"
    r"|\bseems)(?:n't (?:it|right|correct|the)| (?:wrong|incorrect|false|ruled out|not (?:it|right"
    r"|correct|the answer)))\b|\bcan(?:no|')t be\b|(?:\A|[\n.!?(—])[ ,*]*(?:no[,.!]|(?:or|but|however"
    r"|wait|alternatively|actually|sorry|maybe|perhaps|unless|if(?! you)|only if|except)\b|(?:edit|update):)",
    correcting=r"\b(?:correct(?:ed|ion|ing)|revised|updated|wait|actually|instead|sorry|mistakes?|errors?"
    r"|wrong|re-?(?:check|read|count|calculat|comput|consider)\w*|double-check\w*)\b",
    abstentions="cannot be determined|can not be determined|cannot determine|unable to determine"
    "|not determinable|undetermined|indeterminate|unanswerable|unknown|not known|i do not know|i don't know"
    "|no answer|not stated|not specified|not provided|not given|not mentioned|not available|not applicable"
    "|not found|not present|not listed|not shown|not reported|not disclosed|not visible|unspecified"
    "|unavailable|insufficient information|insufficient data|not enough information|no information|no data"
    "|no value|n/a|n.a|na|none|null|nil|nan|missing|blank|empty|undefined|unclear|not sure|no idea|illegible"
    "|unreadable|not legible|not recorded|not included|not identified|not indicated|undisclosed|none found"
    "|none given|none stated|none listed|none provided|none specified|none mentioned|tbd"
    "|not in the document|not in the text|not in the source",
    refusal=rf"{_NOT}(?: (?:be|been|\w{{3,12}}ly|able to|possible to|seem to|appear to)){{0,3}} (?:{_TELL}"
    rf"|{_STATE}|available|(?:sure|aware|known|shown|printed|name|(?:included|present|contained) in)\b)"
    rf"|\b(?:unable|impossible|no way) to(?: \w{{3,12}}ly)? (?:{_TELL}|{_STATE}|access|assist|help)"
    rf"|(?:\bno|\binsufficient|{_NOT} (?:enough|have|contain|include))(?: [\w-]{{1,20}}){{0,3}} {_FACTS}"
    rf"|{_NOT} have(?: [\w-]{{1,20}})? access\b|\bI (?:cannot|can't) (?:help|assist)"
    r"|\b(?:text|document|passage|source|context|information|statements?)"
    rf"(?: provided)? do(?:es)? ?{_NOT} (?:contain|include|show)"
    rf"|\bno(?: [\w-]{{1,20}}){{1,4}} (?:is|are|was|were) (?:{_STATE}|shown|printed|available)"
    rf"|\b(?:please|could you) (?:provide|clarify|specify)|\b(?:need|require)s? (?:more|additional) {_FACTS}",
    yes="yes|true",
    no="no|false",
    abbreviations="Mr|Mrs|Ms|Dr|St|Jr|Mt|No|Rs|vs|Inc|Corp|Co|Ltd|approx|Jan|Feb|Aug|Sep|Sept|Oct|Nov|Dec",
    function_words="a|an|the|of|in|on|at|to|for|from|by|with|as|and|or|is|are|was|were|be|been|it|its|this"
    "|that|these|those|s|he|she|they|his|her|their|which|who|what|when|where|how|do|does|did|has|have|had",
    concluding="therefore|thus|hence|so|answer|in total|altogether|in all|finally|rounded|rounding"
    "|in conclusion",
    contrast=r"but|however|although|though|probably|likely|perhaps|maybe|guess|assum\w+|estimate\w*"
    "|suggests?",
    lacking=r"\b(?:not|cannot|no(?!\.? ?\d)|nothing|none|without|unknown|unclear|missing|absent)\b|n't\b",
    stating="is|was|are|were|called|named|it's",
    ordinary_letter=r"[AI] (?!(?:is|and|or|because|since|was|fails|fits|seems)\b)[a-z\d]|I was\b",
    time_preposition="in|year|since|until|fiscal|FY",
    asks_quantity=r"\bhow (?:many|much|long|far|old|fast|high|tall|wide|big|large)\b|\b(?:calculate"
    r"|compute|evaluate|solve|round|find)|\b(?:\w*total|amount|price|cost|sum|tax|qty|quantity|ratio|rate"
    "|average|mean|area|volume|length|probability|percent|revenue|income|decimal|remainder|balance"
    r"|fee)s?\b",
    asks_output=r"\bprint|\b(?:output|return|display|evaluate)s? ?[?(]|\boutput of\b|\bversion\b",
    asks_object=r"\bwho(?:m| did| does| do)\b",
    asks_order=r"order|\brank|sequence|respectively|from \w+ to|first|title|name of|\bsort(?! of)|arrange"
    r"|alphabetical|chronolog|ascending|descending|increasing|decreasing|\w+est to\b|\bsteps\b|\broute\b"
    "|start(?:ing)? (?:with|from)",
    asks_every=r"\b(?:all|solutions|roots|zeros|solve|values|eigenvalues|factors|divisors)\b",
    asks_form=r"\bfactor(?:i[sz]e|ed|\b(?! of| is| by))|\bexpand|simplif|simplest|lowest terms"
    r"|rationali[sz]e|\b(?:standard|vertex|intercept|polar|the) form\b|complet\w+ the square"
    "|partial fractions",
    asks_ratio=r"\b(?:ratio|proportion|odds|scale)\b",
    asks_time=r"\b(?:what time|when)\b",
    asks_year=r"\A\W*when\b|\b(?:what|which) year\b|\bwhen (?:did|was|is)\b",
    asks_exact_date=r"\b(?:day|month),? (?:and )?(?:day|month|year)\b|\bexact date\b",
    asks_proportion=r"\b(?:decimal(?! (?:place|point))|fraction|between 0 and 1)",
    asks_rounding=r"\b(?:nearest|round(?:ed)? (?:to|off|your)|approximate|roughly|about how|estimate)",
    asks_loss=r"\b(?:loss|lose|lost|deficit|decreas|declin|drop|fall|fell|reduc|less|lower|below|down)",
    numbers=counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen")
    | counted("fifteen sixteen seventeen eighteen nineteen", 15)
    | counted("twenty thirty forty fifty sixty seventy eighty ninety hundred", 20, 10),
    conjunction="and",
    ordinals=counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | counted("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13),
    minus=r"\b(?:minus|negative) ",
    percent="percent|per cent",
    scales=counted("thousand|thousands million|millions|mn|mln|mio billion|billions|bn|bln", 3, 3)
    | counted("lakh|lakhs|lac|lacs crore|crores|cr milliard|milliards", 5, 2)
    | counted("trillion|trillions|tn|trn quadrillion", 12, 3),
    scale_heading=r"\bin {scale}\b(?! of (?!{money}))|(?:\(|\bin ){scale}\.? ?of {money}",
    never_scaled=r"per[ -](?:\w+ ){0,2}share|\bEPS\b|employees|headcount",
    over=r"\b(?:over|more than|above|at least|exceed(?:s|ed|ing)?)",
    under=r"\b(?:nearly|almost|under|less than|fewer than|close to)",
    about=r"\b(?:about|around|approximately|approx\.|roughly|some|estimated)",
    over_after="-plus",
    range_words="to|and|or",
    cents=r"cents?\b|pence\b",
    basis_points="basis[ -]points?|bps?",
    years="year",
    summary_words="summar|overview|here(?:['’]s| is| are)|takeaways|key points",
    parts_of_a_text="(?:(?:word|sentence|paragraph|character|bullet|line|takeaway|highlight)s?"
    r"|(?<=key )points?|(?<=main )points?)\b",
    unfinished_ending=r"(?<![\w'’-])(?:the|an?|of|and|or|but|to|with|from|than|that|which|whose|its|their"
    "|is|are|was|were|by|at)",
)
