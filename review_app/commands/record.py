"""What leaves the desk, and the checks on it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from review_app.commands import shared
from review_app.commands.shared import say, with_desk
from review_app.errors import Refused
from review_app.wording import count

if TYPE_CHECKING:
    from review_app.desk import Desk

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("what", type=click.Choice(["answers", "outcomes", "audit", "cases"]))
@shared.format_option("jsonl", "csv")
@shared.output_option
@click.option("--reviewer", help="Audit: only this person's events.")
@click.option("--model", help="Audit: only events that bear on this model.")
@click.option(
    "--verdict",
    type=click.Choice(["correct", "wrong", "hallucination", "bad-key", "unsure"]),
    help="Audit: only these.",
)
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Audit: from this day, in UTC.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Audit: up to and including this day.")
@click.option("--overturned", is_flag=True, help="Audit: only verdicts that now overturn the scorer.")
@click.option(
    "--state",
    type=click.Choice(["counts", "stale", "replaced", "overruled", "set-aside", "undone", "case-gone"]),
    help="Audit: only verdicts that count now, or that do not for this reason.",
)
@with_desk
def export(desk: Desk, what: str, format: str, output: Path | None, **filters: object) -> None:
    """Print the answers, the outcomes, the audit log, or the overturned cases.

    `cases` are in the form that `check` reads. A filtered audit log says that it is partial.
    """
    from review_app.reports.audit import AuditFilter

    format, only = shared.format_for(output, format), AuditFilter.model_validate(filters)
    if output and output.is_file() and output.suffix.lower() != ".csv":
        _refuse_to_lose_events(desk, output)
    shared.emit(desk.export_text(what, format, only), output, format)
    if only.given():
        say("This export is partial. Only a full one can be verified or restored.")


def _refuse_to_lose_events(desk: Desk, path: Path) -> None:
    """The file may be the only copy of a ledger that has gone missing."""
    [log] = desk.verify(path)
    if log.ok and log.events and all(event["hash"] != log.head for event in desk.export("audit")):
        raise Refused(
            f"{path} is an audit log with events that this ledger lacks, and is not overwritten. "
            "Choose another name, or bring them back with `arbiter restore`."
        )


@click.command()
@click.argument("path", required=False, type=shared.FILE_OR_FOLDER)
@click.option("--head", metavar="HASH", help="A head hash noted earlier, which the chain must still contain.")
@click.option(
    "--signer",
    type=shared.FILE,
    metavar="KEY.pub",
    help="The OpenSSH public key that must have signed the folder.",
)
@with_desk
def verify(desk: Desk, path: Path | None, head: str | None, signer: Path | None) -> None:
    """Check that nothing has been altered.

    PATH is an exported audit log or a published folder, checked on its own: a folder's scores
    and order are recomputed from its evidence. Without PATH, the workspace's runs,
    ledger and publications are checked.
    """
    results = desk.verify(path, head=head, signer=signer)
    for result in results:
        parts = [
            count(n, noun) for n, noun in ((result.runs, "run"), (result.publications, "publication")) if n
        ]
        parts.append(count(result.events, "event") + " under pseudonyms" * result.pseudonyms)
        intact = f"{result.subject}: intact. {', '.join(parts)}, head {result.head}"
        lines = [intact]
        for title, sentences in (("Proved:", result.proved), ("Not proved:", result.unproved)):
            lines += [title, *(f"  - {sentence}" for sentence in sentences)] if sentences else []
        shared.emit(f"{shared.printable(line)}\n" for line in result.faults or lines)
    if not all(result.ok for result in results):
        raise Refused("Verification failed.")


@click.command()
@click.argument("log", type=shared.FILE)
@with_desk
def restore(desk: Desk, log: Path) -> None:
    """Rebuild a ledger from a full audit export.

    With ARBITER_LEDGER_URL set, this moves the ledger to PostgreSQL.
    """
    say(f"Restored {count(desk.restore(log), 'event')}.")
    if not desk.people():
        say("Logins are not in the log. If the desk had any, invite people again before serving it.")


@click.command()
@click.option("--provisional", is_flag=True, help="Publish although cases are open. The page says so.")
@click.option("--pseudonyms/--names", default=True, help="Hide people's names, as by default, or show them.")
@click.option(
    "--withhold/--quote",
    default=True,
    help="Leave out questions, references, replies and notes, as by default, or quote them.",
)
@click.option("--sign", type=shared.FILE, metavar="KEY", help="Sign it with this OpenSSH key.")
@shared.author_option
@with_desk
def publish(desk: Desk, provisional: bool, pseudonyms: bool, withhold: bool, sign: Path | None) -> None:
    """Write an immutable HTML ranking with its methodology and evidence."""
    from review_app.ranking.results import Ranking
    from review_app.reports.published.contents import read_json
    from review_app.reports.published.folder import RANKING_FILE, closing_head
    from review_app.reports.published.privacy import visible_to_readers

    visible = visible_to_readers(pseudonyms=pseudonyms, withhold=withhold)
    say("\n  - ".join(["A reader will be able to see:", *visible]))
    folder = desk.publish(provisional=provisional, pseudonyms=pseudonyms, withhold=withhold, sign=sign)
    ranking = read_json(Ranking, folder / RANKING_FILE)
    say(" ".join([ranking.scorer_check, *(sample.sentence for sample in ranking.widened)]))
    shared.warn(ranking.warnings)
    say(f"Published. Announce its head, which covers every file: {closing_head(folder)}")
    say("Open index.html in this folder:")
    shared.emit([f"{folder}\n"])
