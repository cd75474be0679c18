"""`advise`, from a file or from a model."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Event
from typing import Any

from review_app.calling.advice_calls import ask_for_advice
from review_app.calling.advice_file import Advised, advise_from
from review_app.calling.calls import Options
from review_app.errors import BadInput
from review_app.progress import Progress
from review_app.review.live import Live

Advice = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def advise(
    live: Live,
    advice: Advice | None,
    name: str | None,
    model: str | None,
    options: Options,
    author: str,
    *,
    dry_run: bool,
    progress: Progress,
    stop: Event | None,
) -> Advised:
    if model is not None and advice is None:
        return ask_for_advice(
            live, model, name, options, author, dry_run=dry_run, progress=progress, stop=stop
        )
    if model is not None or advice is None or name is None:
        raise BadInput("Give a file of advice and the adviser's --name, or else a --model to ask.")
    if options.model_fields_set:
        raise BadInput(
            f"--{min(options.model_fields_set).replace('_', '-')} is for asking a model, not for a file."
        )
    return advise_from(
        live, Path(advice) if isinstance(advice, str | os.PathLike) else advice, name, author, dry_run=dry_run
    )
