"""This module defines the `[prompt]` settings, which say how models are asked."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

SLOTS = ("question", "context", "instructions")
# Any other braces are text, so that a template can hold JSON or LaTeX as it is.
_SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}|\{(\w+)\}")


def slots_in(template: str) -> set[str]:
    """Return the known slots that the template uses, such as `question` for `{question}`."""
    return {found[1] or found[2] for found in _SLOT.finditer(template)} & set(SLOTS)


def filled(template: str, values: Mapping[str, str]) -> str:
    """Return the template with its slots filled in. Braces in the values stay as they are."""
    return _SLOT.sub(lambda found: values.get(found[1] or found[2], found[0]), template)


def _has_only_known_slots(template: str) -> str:
    for found in _SLOT.finditer(template):
        name = found[1] or found[2]
        meant = found[1] or get_close_matches(name.lower(), (*SLOTS, "source", "reference"), cutoff=0.8)
        if meant and name not in SLOTS:
            raise ValueError(
                f"{found[0]} cannot be filled in: use {{question}}, {{context}} or {{instructions}}"
            )
    return template


Template = Annotated[str, AfterValidator(_has_only_known_slots)]


class PromptSpec(BaseModel):
    """These are the `[prompt]` settings. One that is left out takes the provider's default."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    system: Template | None = None
    template: Template | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    seed: int | None = Field(default=None, description="Of the first repeat. Each further one adds 1.")
    stop_sequences: tuple[str, ...] | None = None
    thinking: bool | Literal["minimal", "low", "medium", "high"] | None = None
