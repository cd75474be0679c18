"""English."""

from scoring.text.language import Language, counted

_VALUE = r"""(?=[^.\n]{0,60}?(?:\d|\b(?-i:[B-H])\b)|[ :*"']{1,4}(?-i:[A-Z]))"""
_NOT = r"(?:\bnot|n't|\bnever|\bcannot)"
_TELL = r"determin|answer|calculat|comput|(?:say|tell|find|found|know)\b|infer|deriv|confirm|verif|ascertain"
_STATE = r"provid|stat(?:e|ed)\b|specif|mention|giv(?:e|en)\b|indicat|disclos|report(?:ed)?\b|list(?:ed)?\b"
_FACTS = r"(?:information|data|details?|context|mention|figures?|records?|indication)\b"

WORDS = Language(
    telltale="the it its it's there and are with that this has have were which by from he she they his"
    " her you your be not but will can if let know like any me would what who when where how two three"
    " four five seven eight nine twelve",
    shape=r"[a-z]{3}(?:ed|ly|ous|ght)\b|\b(?:is|was) an?\b",
    plain="is are was were be been being am has have had having does did would will shall must should can"
    " it its it's that's there there's here this that these those he she they we i i'm i'd you his her"
    " their our my your them him us who which what when where how in on at for with as by from and so"
    " then thus hence therefore also still now just only exactly precisely indeed clearly definitely"
    " certainly simply finally overall altogether together combined all each every per both total totals"
    " totaling totalling totaled totalled sum answer result results value amount number count figure"
    " price cost costs balance due payable net gross final correct right solution date day year time age"
    " rate ratio average mean equal equals make makes made making give gives gave giving get gets got"
    " yield yields leave leaves left leaving remain remains remained remaining come comes came work works"
    " add adds amounts amounted become becomes became stand stands stood reach reaches reached contain"
    " contains contained hold holds held include includes included including consist consists comprise"
    " comprises comprised feature features need needs needed require requires required take takes took"
    " last lasts lasted weigh weighs measure measures pay pays paid spend spends spent earn earns earned"
    " owe owes save saves saved sell sells sold buy buys bought use uses used receive receives received"
    " ship ships shipped produce produces produced score scored win wins won play played serve served"
    " show shows showed shown list lists listed state states stated say says said read reads report"
    " reports reported record records recorded find finds found see counted obtain obtained calculate"
    " calculated dated issued born died released opened returned charged called numbered about around"
    " approximately approx roughly estimated rounded nearest since during early late mid circa yes sure"
    " okay ok well please thanks thank hope helps good luck done note source sources confidence"
    " explanation reasoning step based according given provided document text question long wide tall"
    " high old ago away apiece exact whole because anything else choose chose pick select fell rose grew"
    " increased decreased dropped week month hour minute error code status page table section line item"
    " loss profit revenue tax",
    links="a an the of to out up do",
    plural="[a-z]{2,}s|people|children|men|women|feet|fish|sheep|staff",
    past="[a-z]{3,}ed",
    determiner="an?|the|its|his|her|their",
    harmless=r"\b(?:and )?(?:nothing (?:else|more)|no (?:more,? (?:and )?no less|others?\b(?! \w)))"
    r"|\b(?:no|without(?: a| any)?) doubt\b|\bnot only\b|\bno (?:mistakes?|errors?|corrections?)\b"
    r"|\bif you (?:have|need|want|would)\b",
    answer_markers="answer",
    answer_phrase=r"\b(?:the|my|our)(?: final| correct| right| best)? answer (?:is|would be|must be)\b"
    r"|\bthe (?:correct|right|best) (?:option|choice) is\b",
    phrase_cues="option is|choice is",
    question_headings="question|q|problem|exercise|next question|new question|user|human|instruction",
    not_own="wrong|incorrect|of the|for the|your|previous|earlier|example|sample",
    citing=r"such as|for (?:example|instance)|e\.g|like|(?:the )?form(?:at)?(?: is| of)?|template|example",
    placeholder="(?:(?:your|the|my|final|insert|put) )*(?:answer|number|letter|value|result|option|choice"
    "|integer|text)(?: goes)?(?: here)?",
    negation=r"\b(?:not|never|neither|nor|cannot|except|excluding|anything but|other than|rather than"
    r"|instead of|no longer|unlike|doubt(?<!no doubt)(?<!a doubt)|unlikely|rule[sd]? out|eliminate)\b"
    r"|n't\b|\b(?:hardly|scarcely|nowhere near|far from|by no means|no way|in no case|den(?:y|ies|ied))\b",
    hedge="maybe|perhaps|possibly|probably|either|might|could be|may be|guess|unsure|not sure|not certain"
    "|presumably|supposedly|allegedly|hypothetically",
    disowning="(?:wrong|incorrect) (?:answer|option|choice|value|figure)|at first|mistaken(?:ly)?|wrongly"
    "|you (?:said|suggested|mentioned|claim)|(?:many|some|most)(?: people)? (?:say|think|believe|assume)"
    "|I (?:first |initially )?thought|misconception|tempt(?:ed|ing)|(?:some|others) (?:would|might) say"
    "|a common (?:error|mistake)|falsely|erroneously|incorrectly|it is (?:false|untrue|wrong)",
    denial_after=r"[.,]? (?:(?:th(?:is|at)(?: one)?|which) )?(?:is|was|are|would be) "
    r"(?:not (?:the|it|correct|right|chosen|selected)|wrong|incorrect|false)\b| isn't\b| no longer\b"
    r"| (?:can be|is) (?:ruled out|eliminated|excluded)| (?:looks|seems|is) tempting"
    r"|[,( ]{1,3}I think\b(?! \w)|[^.\n]{0,30}\b(?:wait|I mean|no),"
    r"|,? (?:but|though|although) I(?:'m| am| cannot| can't| could| may| might| do not| don't)\b"
    r"|[^.\n]{0,30}(?:[,(—-] ?|\bbut )(?:wait|actually|I mean)\b",
    bound="(?:more|less|fewer|greater|higher|lower) than|at (?:least|most)|up to|over|under|above|below"
    "|between|before|after|(?:days?|weeks?|months?) (?:from|of)|exceeds?|half of|twice|plus or minus"
    "|in excess of|upwards? of|(?:short|shy|north|south) of|no (?:later|earlier) than|within|(?:max"
    "|min)(?:imum)?(?: of)?|double|triple|(?:a third|a quarter|square|cube|root|multiple|factor"
    r"|reciprocal) of|(?:exceed|surpass|approach)\w*|topp(?:ed|ing)|tops|near(?:ed|ing|s)|miss(?:ed|es)"
    "|beyond",
    bound_after=r"(?: \w{1,20})? (?:or (?:more|less|fewer|so|above|below|later|earlier)|at (?:least"
    r"|most))\b|(?: \w{1,20})?,? \(?(?:tops|max(?:imum)?\b(?! \w)|minimum\b(?! \w)|at (?:best|worst"
    "|the (?:very )?(?:most|least))|and (?:up|above|over|more|counting|change|a bit)|give or take"
    r"|too (?:many|few)|(?:more|less|fewer) than th)|-?(?:ish|odd|something|plus)\b",
    alternative="or",
    taking_back=r"\b(?:off by|a typo|i (?:forgot|missed|overlooked)|correction|hmm+|oops|scratch that"
    r"|on second thoughts?|on reflection|i meant?|(?:my|a) mistake|can(?:no|['’])t be (?:right|correct)"
    r"|(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))|i was wrong|make that"
    r"|let me (?:re(?!st|m|cap)|correct)\w*|or rather|disregard|ignore (?:that|the above)|best guess"
    r"|take (?:that|it) back|i mis(?:count|read|calculat)\w*|chang\w{1,3} my (?:answer|mind)"
    r"|apologi(?:[sz]e|es)|(?:up)?on closer \w+)\b"
    rf"|\b(?:should (?:be|have been|read)|(?:is|was|it's) actually|revised|re-?(?:check|calculat)\w*){_VALUE}"
    r"|(?:\A|[\n.!?(—])[ *]{0,5}(?:no[,.!]|(?:or|(?:but )?wait|alternatively|actually|sorry)\b"
    rf"|(?:edit|update):|(?:however|but)\b{_VALUE})"
    r"|\b(?:counting|looking|checking|reading) again\b|\bI (?:now )?(?:get|count|make it) \d",
    overruling=r"\b(?:(?:correct|right|real|actual|true|final) answer is|is actually|was actually"
    r"|it is now(?: in| at| called)?|but it(?:'s| is| was))(?= ?(?:,|the )? ?(?-i:[A-Z\d]))"
    r"|[.!?\n] *(?:wait|actually|no),"
    r"|\b(?:on second thoughts?|on reflection|I was wrong|my mistake|scratch that|correction:)",
    correcting=r"\b(?:correct(?:ed|ion|ing)|revised|updated|wait|actually|instead|sorry|mistakes?|errors?"
    r"|wrong|re-?(?:check|read|count|calculat|comput|consider)\w*|double-check\w*)\b",
    multiplier="squared|cubed|factorial|pi|sqrt|pairs?|scores?|gross|grand|fortnights?|decades?"
    "|centur(?:y|ies)|(?:ten|hundred|thousand)ths?|halves|thirds|quarters|fifths|eighths|tens|hundreds"
    r"|to the \w+|(?:times|plus|minus|divided by|multiplied by|mod|choose)(?= \d)",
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
    r"|\b(?:text|document|passage|source|context|statements?)"
    rf"(?: provided)? do(?:es)? ?{_NOT} (?:contain|include|show)"
    rf"|\bno(?: [\w-]{{1,20}}){{1,4}} (?:is|are|was|were) (?:{_STATE}|shown|printed|available)"
    rf"|\b(?:please|could you) (?:provide|clarify|specify)|\b(?:need|require)s? (?:more|additional) {_FACTS}",
    yes="yes|true",
    no="no|false",
    abbreviations="Mr|Mrs|Ms|Dr|St|Jr|Mt|No|Rs|vs|Inc|Corp|Co|Ltd|approx|Jan|Feb|Aug|Sep|Sept|Oct|Nov|Dec",
    function_words="a|an|the|of|in|on|at|to|for|from|by|with|as|and|or|is|are|was|were|be|been|it|its|this"
    "|that|these|those|s|he|she|they|his|her|their|which|who|what|when|where|how|do|does|did|has|have|had",
    concluding="therefore|thus|hence|so|answer|in total|altogether|in all|finally|rounded|rounding"
    "|in conclusion|in summary|which (?:gives|makes|leaves|is)|that (?:gives|makes|leaves)",
    working="therefore|thus|hence|so|total|altogether|leaves|leaving|now|however|but|actually|wait"
    r"|correct\w*",
    explaining=r"because|since|as|which|given|according|i\.e\.",
    contrast="but|however|although|though|unless|depends",
    reopening=r"maybe|perhaps|possibly|if|alternatively|actually|wait|should|correct\w*|instead|so"
    "|therefore|thus|answer|finally|later|revised|amended",
    revising="revis|recount|postpon|reschedul|updat(?:ed|e:)|amend|adjust|chang|planned|initial|perhaps"
    "|maybe|instead",
    gloss="(?:This|That|It) (?:means|indicates|implies|suggests|is (?:calculated|shown|found|based))",
    mentioning="question|problem|mention|given|asked|told",
    condition="if|whether|suppose|unless",
    guessing=r"probably|likely|perhaps|maybe|guess|assum\w+|estimate\w*|suggests?",
    lacking=r"\b(?:no(?!\.? ?\d)|nothing|none|without|unknown|unclear|missing|absent|lacks?|silent"
    r"|only(?! \W?\d+\W*\Z))\b",
    stating="is|was|are|were|by|called|named|it's",
    naming="called|known as|referred to as|termed",
    offering_guesses="candidates|possibilities|guesses|(?:could|might) be",
    option="options?|choices?|letter|number",
    choosing="is|be|with|choose|pick|select|answer|say|so|therefore|thus|hence|definitely|clearly|it's",
    chosen_after=" is (?:the (?:correct|right|best) (?:answer|option|choice|one)|the answer|correct|right"
    r"|best\b)",
    ordinary_letter=r"[AI] (?!(?:is|and|or|because|since|was|fails|fits|seems)\b)[a-z\d]|I was\b",
    pointer="page|section|chapter|table|figure|step|line|row|note|item|paragraph|clause|form|season|exhibit",
    precision=r"decimals?|significant|d\.?p\b|s\.?f\b|sig\b",
    time_preposition="in|the|year|since|until|from|for|fiscal|to",
    frequency="once|twice|thrice",
    pronoun_before=r"the|this|that|no|which|each|any|every|(?:a|an|the) \w+",
    pronoun_after="of|moment|another|can|could|might|would|must|should|thing|way",
    loss_before="(?:loss|lost|deficit|decreased?|declined?|drop(?:ped)?|fell|down|outflow"
    "|overdrawn)(?: of| by)?",
    loss_after="loss|deficit|decrease|decline|below zero|overdrawn|(?-i:DR|CR|BCE?)",
    dangling="the|an|to|of|and|or|but|by|with|from|then|we|is|are|that|which|because|so|plus|minus|times",
    titles="mr|mrs|ms|dr|sir|dame|lord|lady|king|queen|prince|princess|emperor|empress|sultan|tsar|pope"
    "|president|senator|representative|governor|minister|chancellor|judge|professor|doctor|general"
    "|admiral|captain|colonel|rms|hms|uss|ss",
    name_suffixes="ad|ce|inc|ltd|llc|plc|gmbh|fc|company|corporation",
    place_prefixes="north|south|east|west|northern|southern|eastern|western|upper|lower|new|old",
    relatives="brother|sister|son|daughter|father|mother|wife|husband|widow|cousin|uncle|aunt|nephew"
    "|niece|successor|predecessor|rival",
    beside="near|outside|next to|close to",
    asks_order=r"order|\brank|sequence|respectively|from \w+ to|first|title|name of|\bsort(?! of)|arrange"
    r"|alphabetical|chronolog|ascending|descending|increasing|decreasing|\w+est to\b|\bsteps\b|\broute\b"
    "|start(?:ing)? (?:with|from)",
    asks_several=r"\b(?:which|what) (?:\w+ )?(?!is\b|was\b|has\b|does\b)\w+[^\Wsu]s\b|\b(?:what|who"
    r"|which) (?:are|were)\b|\b(?:list|name) (?:the|all)\b|\b(?:two|three|four|five|both)\b",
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
    asks_person=r"\bwhom?\b|\b(?:which|what)(?: [\w-]+){0,4} (?:person|man|woman|actor|actress|author"
    "|writer|poet|artist|painter|singer|composer|player|general|president|minister|leader|scientist"
    r"|explorer)\b",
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
