"""Japanese."""

from scoring.text.language import Language

WORDS = Language(
    answer_markers="答え|回答",
    denial_after="ではな|じゃな",
    bound_after=".? ?(?:以上|以下)",
    abstentions="不明|記載なし|該当なし",
    yes="はい",
    no="いいえ",
    copula="です|である",
    minus="マイナス",
    scales={"千": 3, "万": 4, "百万": 6, "億": 8, "十億": 9, "兆": 12},
    scale_heading="単位 ?[:：]? ?{scale}|[(（]{scale} ?(?:円|ドル)[)）]",
    never_scaled="株当たり|従業員",
    about="約",
    over_after=r"余|[^\W\d]{0,3} ?(?:以上|超)",
    under_after=r"[^\W\d]{0,3} ?(?:近く|弱)",
    about_after=r"[^\W\d]{0,3} ?程度",
    range_words="から",
    cents="セント",
    years="年",
    morning="午前",
    afternoon="午後",
    summary_words="要約|まとめ|ポイント",
    parts_of_a_text="文字|字|語|行|つの",
    unfinished_ending="[一-龥ァ-ヶー%％][はがをにのでと]|および|ており",
    finished_ending="です|ます|[たるだ]|ない|ません|増加?|減少?|見込み|予定|予想|達成|更新",
)
