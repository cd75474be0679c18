"""This module finds a model's reasoning, and the control tokens of its chat template."""

import re

from scoring.outcome import Span

# Templates name the wrapper as they like, but always with a word for thinking in the name.
_THINKING = (
    "think|thought|reason(?:ing|s?(?=[>\\]]))|scratch|reflect|analy[sz]|monolog|deliberat|rationale|brainstorm"
    "|ponder|working|planning|plan(?=[>\\]])|draft|internal|cot(?![a-z])|思考|推理"
)
_NAME = rf"(?:[a-z]{{1,12}}[:_ -]){{0,3}}(?:{_THINKING})[\w-]{{0,20}}"
_FINAL = r"\|channel\|>final<\|message\|>"
REASONING_TAG = re.compile(
    rf"[<\[◁][|｜]?(?:(?P<closes>(?:/|end[_ ](?:of[_ ])?){_NAME}[|｜]?[>\]▷]|(?<=\|){_FINAL[2:]}"
    rf"|{_NAME}[_ ]end[|｜]?[>\]])"
    rf"|(?P<opens>{_NAME}(?:[|｜]?[>▷]|\](?!\())|(?<=\|)channel\|>analysis)"
    r"|(?<=<[|｜])[\w▁]{1,30}[|｜]>)",
    re.IGNORECASE,
)
_FENCED = re.compile(rf"\s*```{_NAME}\n(?s:.*?)(?:(\n```)|\Z)", re.IGNORECASE)
# Whatever its name, a tag that opens the reply and holds sentences, with plain text after it.
_ANY_WRAPPER = re.compile(
    r"\s*[<\[](?!\w*(?:answer|final|output|response|result|solution)|(?:p|b|div|span|code)>)(\w{2,30})[>\]]"
    r"((?:[^<\[]|.(?!/\1))*+)[<\[]/\1[>\]](?=\s*[^\s<])",
    re.IGNORECASE | re.DOTALL,
)
_SENTENCES = re.compile(r"\\boxed|[Aa]nswer|ANSWER|\w \w+ \w+ \S+[.!?]\s*\Z")
# Channel names stay, run together with the text, where a server drops the tokens around them.
_FUSED_OPENING, _FUSED_FINAL = re.compile(r"\s*analysis(?=[A-Z])"), "assistantfinal"
# Without a closing tag these head a section of the reply.
_ALWAYS_OPENS = re.compile(r"[<◁]|\[(?:think|thought|begin|start)", re.IGNORECASE)
_TOKEN = (
    r"<[|｜](?!\w*box)[\w▁]{1,30}[|｜]>|</?s>|<(?:end|start)_of_turn>|<[eb]os>|<pad>"
    r"|\[(?:/?INST|end of text)\]"
)
_LEADING_TOKENS = re.compile(rf"(?:\s*(?:{_TOKEN})(?:(?:assistant|model)\b)?){{1,8}}")
_CLOSING_TOKENS = re.compile(rf"(?:(?:{_TOKEN})\s{{0,5}}){{1,8}}\Z")
_TAG_START = re.compile(r"[<\[◁](?:[|｜/]|[^\W\d]{2}|s>)")
_LONGEST_TOKENS = 120


def has_tags(reply: str) -> bool:
    """Return whether the reply may have a tag or a control token. That is far quicker than finding one."""
    return any(map(reply.__contains__, "<[◁")) and bool(_TAG_START.search(reply))


def reasoning_spans(reply: str) -> list[Span]:
    """Return the spans of reasoning, such as `<think>...</think>`.

    A chat template may supply the opening tag, so a lone closing tag ends reasoning too.
    """
    spans: list[Span] = []
    opened: list[re.Match[str]] = []
    for tag in REASONING_TAG.finditer(reply):
        if tag["opens"]:
            opened.append(tag)
        elif tag["closes"]:
            spans.append(Span(opened[0].start() if opened else spans.pop().start if spans else 0, tag.end()))
            opened.clear()
    return spans + [Span(tag.start(), len(reply)) for tag in opened if _ALWAYS_OPENS.match(tag[0])][:1]


def outside_reasoning(reply: str) -> Span | None:
    """Return the span after the reasoning, or else before it, or None if there is only reasoning."""
    start, end = 0, len(reply)
    if (final := reply.rfind(_FUSED_FINAL)) >= 0:
        start = final + len(_FUSED_FINAL)
    elif _FUSED_OPENING.match(reply):
        return None
    elif fenced := _FENCED.match(reply):
        if not fenced[1]:
            return None
        start = fenced.end()
    if not has_tags(reply):
        return Span(start, end)
    if (wrapper := _ANY_WRAPPER.match(reply)) and _SENTENCES.search(wrapper[2]):
        start = max(start, wrapper.end())
    if closing := _CLOSING_TOKENS.search(reply, max(0, end - _LONGEST_TOKENS)):
        end = closing.start()
    spans = reasoning_spans(reply)
    start = max(start, spans[-1].end if spans else 0)
    if leading := _LEADING_TOKENS.match(reply, start, end):
        start = leading.end()
    if not spans or reply[start:end].strip():
        return Span(min(start, end), end)
    is_closed = any(tag["closes"] for tag in REASONING_TAG.finditer(reply, spans[-1].start))
    return Span(0, spans[0].start) if is_closed and reply[: spans[0].start].strip() else None
