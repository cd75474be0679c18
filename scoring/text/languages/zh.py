"""Chinese."""

from scoring.text.language import Language

WORDS = Language(
    answer_markers="答案",
    abstentions="未知|未提及|无法确定",
    yes="是|是的",
    no="否|不是",
    minus="负",
    scales={"千": 3, "万": 4, "百万": 6, "亿": 8},
    scale_heading="单位 ?[:：]? ?(?:人民币)?{scale}|[(（]{scale} ?美?元[)）]",
    never_scaled="每股",
    about="约",
    about_after=r"[^\W\d]{0,3} ?左右",
    cents="美分",
    morning="上午|早上|凌晨",
    afternoon="下午|晚上",
)
