"""What a model thought before it answered, and the control tokens of its chat template."""

import re

from scoring.outcome import Span

_NAME = r"(?:\w{1,12}:)?(?:think|thinking|thought|reasoning|scratchpad|reflection|analysis|inner_monologue)"
REASONING_TAG = re.compile(
    rf"[<\[◁](?:(?P<opens>{_NAME}(?:[>▷]|\](?!\())|\|begin_of_thought\|>|\|channel\|>analysis)"
    rf"|(?P<closes>/{_NAME}[>\]▷]|\|end_of_thought\|>|\|channel\|>final<\|message\|>)"
    r"|(?<=<)[|｜][\w▁]{1,30}[|｜]>)",
    re.IGNORECASE,
)
# Without a closing tag these head a section of the reply.
_HEADINGS = ("[analysis]", "[reasoning]", "[reflection]")
_END_OF_TURN = re.compile(r"(?:<\|\w{1,20}\|>|</s>|<end_of_turn>|<eos>)\s{0,5}\Z")
_LONGEST_TOKEN = 30


def reasoning_spans(reply: str) -> list[Span]:
    """A chat template may supply the opening tag, so a lone closing tag ends reasoning too."""
    spans: list[Span] = []
    opened: list[re.Match[str]] = []
    for tag in REASONING_TAG.finditer(reply):
        if tag["opens"]:
            opened.append(tag)
        elif tag["closes"]:
            spans.append(Span(opened[0].start() if opened else spans.pop().start if spans else 0, tag.end()))
            opened.clear()
    return spans + [Span(tag.start(), len(reply)) for tag in opened if tag[0].lower() not in _HEADINGS][:1]


def outside_reasoning(reply: str) -> Span | None:
    """What follows the reply's reasoning, or else what comes before it; None if it never leaves it."""
    if "<" not in reply and "[" not in reply and "◁" not in reply:
        return Span(0, len(reply))
    token = _END_OF_TURN.search(reply, max(0, len(reply) - _LONGEST_TOKEN))
    end = token.start() if token else len(reply)
    spans = reasoning_spans(reply)
    start = spans[-1].end if spans else 0
    if not spans or reply[start:end].strip():
        return Span(start, end)
    is_closed = any(tag["closes"] for tag in REASONING_TAG.finditer(reply, spans[-1].start))
    return Span(0, spans[0].start) if is_closed and reply[: spans[0].start].strip() else None
