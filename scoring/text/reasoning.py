"""Leaving out what a model thought before it answered."""

import re

from scoring.outcome import Span

_NAMES = "think|thinking|thought|reasoning|scratchpad|reflection|analysis|seed:think"
_OPENS = re.compile(
    rf"<(?:{_NAMES})>|\[think\]|<\|channel\|>analysis|<\|begin_of_thought\|>|◁think▷", re.IGNORECASE
)
_LAST_CLOSE = re.compile(
    rf"(?s:.*)(?:</(?:{_NAMES})>|\[/think\]|<\|end_of_thought\|>|◁/think▷|<\|channel\|>final<\|message\|>)",
    re.IGNORECASE,
)
_END_OF_TURN = re.compile(r"(?:<\|\w{1,20}\|>|</s>|<end_of_turn>|<eos>)\s{0,5}\Z")
_MAY_HAVE_TAG = re.compile(r"[<\[◁][A-Za-z/|]")
_LONGEST_TOKEN = 30


def outside_reasoning(reply: str) -> Span | None:
    """The part of the reply outside its reasoning; None if it never leaves it."""
    if not _MAY_HAVE_TAG.search(reply):
        return Span(0, len(reply))
    token = _END_OF_TURN.search(reply, max(0, len(reply) - _LONGEST_TOKEN))
    end = token.start() if token else len(reply)
    closed = _LAST_CLOSE.match(reply, 0, end)
    start = closed.end() if closed else 0
    if _OPENS.search(reply, start):
        return None
    if not closed or reply[start:end].strip():
        return Span(start, end)
    opened = _OPENS.search(reply)
    return Span(0, opened.start()) if opened and reply[: opened.start()].strip() else None
