"""A round of calls from plan to stored run, whether it is for replies or for advice."""

from collections.abc import Sequence
from contextlib import ExitStack
from statistics import fmean
from threading import Event
from typing import Any, Protocol

from review_app.board.live import LiveBenchmark
from review_app.calling.budget import Budget, require_agreement
from review_app.calling.calls import Called, ModelCalls, Options, Prompt, Task
from review_app.calling.journal import Journal
from review_app.calling.prices import likely_cost
from review_app.errors import BadInput, Refused
from review_app.progress import Progress
from review_app.review.cards.pages import describe
from review_app.store.slots import Asked
from review_app.wording import count

_PROMPTS_MEASURED = 40
_BYTES_A_TOKEN, _TOKENS_A_PAGE = 4, 1_500


class CallJob(Protocol):
    key_names: tuple[str, str]
    """What the two parts of a task's key are."""

    def settings(self, model: str) -> dict[str, Any]:
        """Kept with the run. A round is resumed only under the same."""

    def tasks(self, model: str) -> list[Task]:
        """The calls that what is stored lacks, the most wanted first."""

    def prompt(self, task: Task) -> Prompt: ...

    def likely_output_tokens(self, model: str) -> int: ...

    def has_answered(self, model: str) -> bool: ...

    def store(self, journal: Journal) -> str:
        """Returns the run's name. Harmless where this journal is stored already."""


def carry_out(
    live: LiveBenchmark,
    errand: CallJob,
    models: Sequence[str],
    options: Options,
    result: Called,
) -> None:
    """Fills in `result`. However it ends, every reply that came is stored, or kept to go on from."""
    journals = [Journal(live.paths, model, errand.key_names) for model in _checked(models, options)]
    with ExitStack() as claims:
        for journal in () if options.dry_run else journals:
            claims.enter_context(journal.held())
            if journal.settings not in (None, errand.settings(journal.model)):
                _close(errand, journal, result)
        tasks = [_plan(live, errand, journal, options, result) for journal in journals]
        if options.budget is not None and result.likely_cost_usd is None:
            unpriced = next(
                plan.model for plan in result.models if plan.calls and plan.likely_cost_usd is None
            )
            raise BadInput(
                f"The price of {unpriced} is not known, so a budget cannot be kept. "
                "Give it with --price IN OUT, in dollars a million tokens."
            )
        if options.dry_run:
            return
        require_agreement(result, options, options.agreed)
        fault = None
        try:
            if result.calls:
                fault = _ask(
                    live,
                    errand,
                    journals,
                    tasks,
                    options,
                    result,
                    options.progress or live.progress,
                    options.stop or Event(),
                )
        finally:
            for journal, plan, own in zip(journals, result.models, tasks, strict=True):
                answered = bool(plan.replies or plan.kept)
                if options.again and answered and plan.replies + plan.failed_calls < plan.calls:
                    result.warnings.append(
                        "A round that is asked anew is stored when it is whole. "
                        f"The replies of {plan.model} are kept till then."
                    )
                elif answered or (errand.has_answered(plan.model) and not all(t.failed_before for t in own)):
                    _close(errand, journal, result)
                else:
                    journal.discard()
                    if plan.failed_calls == plan.calls > 0 and not errand.has_answered(plan.model):
                        fault = fault or f"Every call to {plan.model} failed ({plan.last_error})."
    if fault:
        kept = sum(plan.replies + plan.kept for plan in result.models)
        rest = f"Kept: {count(kept, 'reply', 'replies')}. The same command asks for the rest."
        raise Refused(f"{fault} {rest if kept else 'Nothing is stored.'}")


def _checked(models: Sequence[str], options: Options) -> list[str]:
    names = list(dict.fromkeys(name.strip() for name in models))
    if not names or not all(name and name.isprintable() for name in names):
        raise BadInput("Name a model to ask, with --model.")
    for name in names:
        if not options.base_url and not all(name.partition(":")):
            raise BadInput(
                f"Say where {name} is: write it as PROVIDER:MODEL, with a provider such as openai, anthropic "
                "or google, or give the server's address with --base-url."
            )
    return names


def _plan(
    live: LiveBenchmark, errand: CallJob, journal: Journal, options: Options, result: Called
) -> list[Task]:
    model = journal.model
    entries = journal.entries() if journal.settings == errand.settings(model) else {}
    kept = {key for key, entry in entries.items() if not entry["error"]}
    tasks = []
    for task in errand.tasks(model):
        if (
            task.key in kept
            and task.asked
            and not Asked(*entries[task.key].get("asked", ())).holds_for(task.asked)
        ):
            kept.remove(task.key)
        if task.key not in kept:
            tasks.append(task._replace(failed_before=True) if task.key in entries else task)
    # Those that failed go last, so that they cannot keep the others from ever being asked.
    tasks.sort(key=lambda task: task.failed_before)
    result.models.append(plan := ModelCalls(model, len(tasks), len(kept)))
    if tasks:
        prompts = [errand.prompt(task) for task in tasks[:: -(-len(tasks) // _PROMPTS_MEASURED)]]
        result.prompt = result.prompt or prompts[0]
        plan.likely_input_tokens = round(fmean(_tokens_in(live, prompt) for prompt in prompts))
        plan.likely_output_tokens = errand.likely_output_tokens(model)
        each = likely_cost(model, options, plan.likely_input_tokens, plan.likely_output_tokens)
        plan.likely_cost_usd = None if each is None else each * len(tasks)
    return tasks


def _tokens_in(live: LiveBenchmark, prompt: Prompt) -> float:
    pages = describe(live.paths.folder, prompt.document, lambda _: []).pages if prompt.document else 0
    return prompt.size / _BYTES_A_TOKEN + pages * _TOKENS_A_PAGE


def _ask(
    live: LiveBenchmark,
    errand: CallJob,
    journals: Sequence[Journal],
    tasks: Sequence[list[Task]],
    options: Options,
    result: Called,
    progress: Progress,
    stop: Event,
) -> str | None:
    from review_app.calling.client import Client
    from review_app.calling.session import Line, Session

    lines = [
        Line(Client(journal.model, options), journal, own, errand.prompt, plan)
        for journal, own, plan in zip(journals, tasks, result.models, strict=True)
        if own
    ]
    for line in lines:
        line.journal.begin(errand.settings(line.journal.model))
    session = Session(lines, options, Budget(options, result.likely_cost_usd), live.paths.folder, stop)
    session.run(progress)
    result.stopped = session.stopped
    for line in lines:
        sent, wanted = line.client.connection.settings_sent, errand.prompt(line.tasks[0]).sampling
        if sent is not None and (left_out := [name for name in wanted if name not in sent]):
            result.warnings.append(
                f"{line.tally.model} does not take {', '.join(left_out)}, "
                f"so the run records its calls without."
            )
    return session.fault


def _close(errand: CallJob, journal: Journal, result: Called) -> None:
    entries = journal.entries().values()
    if entries and (errand.has_answered(journal.model) or not all(entry["error"] for entry in entries)):
        result.runs.append(errand.store(journal))
    journal.discard()
