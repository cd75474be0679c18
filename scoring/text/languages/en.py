"""English."""

from scoring.text.language import Language, counted

_VALUE = r"""(?=[^.\n]{0,60}?(?:\d|\b(?-i:[B-H])\b)|[ :*"']{1,4}(?-i:[A-Z]))"""
_NOT = r"(?:\bnot|n't|\bnever|\bcannot)"
_TELL = r"determin|answer|calculat|comput|(?:say|tell|find|found|know)\b|infer|deriv|confirm|verif|ascertain"
_STATE = r"provid|stat(?:e|ed)\b|specif|mention|giv(?:e|en)\b|indicat|disclos|report(?:ed)?\b|list(?:ed)?\b"
_FACTS = r"(?:information|data|details?|context|mention|figures?|records?|indication)\b"

WORDS = Language(
    answer_markers="answer",
    negation=r"\b(?:not|never|neither|nor|cannot|except|excluding|anything but|other than|rather than"
    r"|instead of|no longer|unlike|doubt(?<!no doubt)(?<!a doubt)|unlikely|rule[sd]? out|eliminate)\b|n't\b",
    hedge="maybe|perhaps|possibly|probably|either|might|could be|may be|guess|unsure|not sure|not certain",
    disowning="(?:wrong|incorrect) (?:answer|option|choice|value|figure)|at first|mistaken(?:ly)?|wrongly"
    "|you (?:said|suggested|mentioned|claim)|(?:many|some|most)(?: people)? (?:say|think|believe|assume)"
    "|I (?:first |initially )?thought|misconception|tempt(?:ed|ing)",
    denial_after=r"[.,]? (?:(?:th(?:is|at)(?: one)?|which) )?(?:is|was|are|would be) "
    r"(?:not (?:the|it|correct|right|chosen|selected)|wrong|incorrect|false)\b| isn't\b| no longer\b"
    r"| (?:can be|is) (?:ruled out|eliminated|excluded)| (?:looks|seems|is) tempting"
    r"|[,( ]{1,3}I think\b(?! \w)|[^.\n]{0,30}\b(?:wait|I mean|no),"
    r"|,? (?:but|though|although) I(?:'m| am| cannot| can't| could| may| might| do not| don't)\b"
    r"|[^.\n]{0,30}(?:[,(—-] ?|\bbut )(?:wait|actually|I mean)\b",
    bound="(?:more|less|fewer|greater|higher|lower) than|at (?:least|most)|up to|over|under|above|below"
    "|between|before|after|(?:days?|weeks?|months?) (?:from|of)|exceeds?|half of|twice|plus or minus",
    bound_after=r"(?: \w{1,20})? (?:or (?:more|less|fewer|so|above|below|later|earlier)|at (?:least|most))\b",
    alternative="or",
    retraction=r"\b(?:off by|a typo|i (?:forgot|missed|overlooked)|correction|hmm+|oops|scratch that"
    r"|on second thoughts?|on reflection|i meant?|(?:my|a) mistake|can(?:no|['’])t be (?:right|correct)"
    r"|(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))|i was wrong|make that"
    r"|let me (?:re(?!st|m|cap)|correct)\w*|or rather|disregard|ignore (?:that|the above)|best guess"
    r"|take (?:that|it) back|i mis(?:count|read|calculat)\w*|chang\w{1,3} my (?:answer|mind)"
    r"|apologi(?:[sz]e|es)|(?:up)?on closer \w+)\b"
    rf"|\b(?:should (?:be|have been|read)|(?:is|was|it's) actually|revised|re-?(?:check|calculat)\w*){_VALUE}"
    r"|(?:\A|[\n.!?(—])[ *]{0,5}(?:no[,.!]|(?:or|(?:but )?wait|alternatively|actually|sorry)\b"
    rf"|(?:edit|update):|(?:however|but)\b{_VALUE})",
    overruling=r"\b(?:(?:correct|right|real|actual|true|final) answer is|is actually|was actually"
    r"|it is now(?: in| at| called)?|but it(?:'s| is| was))(?= ?(?:,|the )? ?(?-i:[A-Z\d]))"
    r"|[.!?\n] *(?:wait|actually|no),"
    r"|\b(?:on second thoughts?|on reflection|I was wrong|my mistake|scratch that|correction:)",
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
