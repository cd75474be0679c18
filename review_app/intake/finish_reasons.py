"""What a provider's finish reason says of a call: that it ended well, was cut off, or failed.

One reading serves `run`, the harnesses' logs and a table's `finish_reason` column. Servers invent reasons of
their own, so these are matched by their words: vLLM says `abort`, and Mistral says `model_length`.
"""

import re

_FAILURE = re.compile(
    r"error|abort|cancel|fail|time_?out|rate_?limit|insufficient|malformed|unexpected|missing"
    r"|^(other|language)$"
)
_LIMIT = re.compile(
    r"length|limit|max_?|exceeded|too_many|truncated|incomplete|repetition|pause_turn|steered"
)
_FILTER = re.compile(r"filter|safety|recitation|blocklist|prohibited|spii|guardrail|refusal|sensitive")


def ending(finish_reason: object, reply: str) -> tuple[bool, str | None]:
    """Return whether the reply was cut off, and the error if the call failed.

    A filter that left no text is a refusal, which is graded as an answer.
    """
    reason = re.sub(r"[\s-]+", "_", str(finish_reason or "").strip().lower())
    if _FAILURE.search(reason):
        return False, f"The provider ended the reply with {reason[:60]!r}."
    return bool(_LIMIT.search(reason) or (reply and _FILTER.search(reason))), None
