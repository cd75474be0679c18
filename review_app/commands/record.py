"""The commands that export, publish, verify and restore the record."""

from pathlib import Path
from typing import Any

import click

from review_app.commands.options import (
    FILE,
    FILE_OR_FOLDER,
    author_option,
    format_option,
    output_option,
    with_desk,
)
from review_app.commands.output import emit, emit_lines, say, warn
from review_app.desk import Desk
from review_app.errors import Refused
from review_app.reports.ranking_tables import review_notes
from review_app.wording import count

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("what", type=click.Choice(["answers", "outcomes", "audit", "cases"]))
@format_option("jsonl", "csv")
@output_option
@click.option("--reviewer", help="Audit: only this person's events.")
@click.option("--model", help="Audit: only events that bear on this model.")
@click.option(
    "--verdict",
    type=click.Choice(["correct", "wrong", "hallucination", "bad-key", "unsure", "met", "not-met"]),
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

    \b
    Example:
      arbiter export audit --reviewer reviewer-a -o verdicts.csv
    """
    from review_app import AuditFilter

    only = AuditFilter.model_validate(filters)
    if output and output.is_file() and output.suffix.lower() != ".csv":
        _refuse_to_lose_events(desk, output)
    emit(desk.export_text(what, format, only), output, format)
    if only.given():
        say("This export is partial. Only a full one can be verified or restored.")


def _refuse_to_lose_events(desk: Desk, path: Path) -> None:
    """Refuse to overwrite a file that may be the only copy of a ledger that has gone missing."""
    [log] = desk.verify(path)
    if log.ok and log.events and all(event["hash"] != log.head for event in desk.export("audit")):
        raise Refused(
            f"{path} is an audit log with events that this ledger lacks, and is not overwritten. "
            "Choose another name, or bring them back with `arbiter restore`."
        )


@click.command()
@click.argument("path", required=False, type=FILE_OR_FOLDER)
@click.option("--head", metavar="HASH", help="A head hash noted earlier, which the chain must still contain.")
@click.option(
    "--signer",
    type=FILE,
    metavar="KEY.pub",
    help="The OpenSSH public key that must have signed the folder.",
)
@with_desk
def verify(desk: Desk, **options: Any) -> None:
    """Check that nothing has been altered.

    PATH is an exported audit log or a published folder, checked on its own: a folder's scores
    and order are recomputed from its evidence. Without PATH, the workspace's runs,
    ledger and publications are checked.

    \b
    Example:
      arbiter verify audit.jsonl
    """
    results = desk.verify(**options)
    for result in results:
        if result.faults:
            emit_lines(*result.faults)
            continue
        runs = f"{count(result.runs, 'run')}, " if result.runs else ""
        publications = f"{count(result.publications, 'publication')}, " if result.publications else ""
        events = count(result.events, "event") + " under pseudonyms" * result.pseudonyms
        emit_lines(f"{result.subject}: intact. {runs}{publications}{events}, head {result.head}")
        for title, sentences in (("Proved:", result.proved), ("Not proved:", result.unproved)):
            if sentences:
                emit_lines(title, *map("  - {}".format, sentences))
    if not all(result.ok for result in results):
        raise Refused("Verification failed.")


@click.command()
@click.argument("log", type=FILE)
@with_desk
def restore(desk: Desk, log: Path) -> None:
    """Rebuild a ledger from a full audit export.

    With ARBITER_LEDGER_URL set, this moves the ledger to PostgreSQL.

    \b
    Example:
      arbiter restore audit.jsonl
    """
    say(f"Restored {count(desk.restore(log), 'event')}.")
    if not desk.people():
        say("Logins are not in the log. If the desk had any, invite people again before serving it.")


@click.command()
@click.option(
    "--estimate", is_flag=True, help="End the review early, and publish the estimates as the result."
)
@click.option("--provisional", is_flag=True, help="Publish although cases are open, as work in progress.")
@click.option("--pseudonyms/--names", default=True, help="Hide people's names, as by default, or show them.")
@click.option(
    "--withhold/--quote",
    default=True,
    help="Leave out questions, references, replies and notes, as by default, or quote them.",
)
@click.option("--sign", type=FILE, metavar="KEY", help="Sign it with this OpenSSH key.")
@author_option
@with_desk
def publish(desk: Desk, estimate: bool, provisional: bool, sign: Path | None, **privacy: bool) -> None:
    """Write an immutable HTML ranking with its methodology and evidence.

    \b
    Example:
      arbiter publish --estimate --sign ~/.ssh/id_ed25519
    """
    say("\n  - ".join(["A reader will be able to see:", *desk.visible_to_readers(**privacy)]))
    folder = desk.publish(estimate=estimate, provisional=provisional, sign=sign, **privacy)
    ranking, head = desk.read_publication(folder)
    say(" ".join(review_notes(ranking)))
    warn(ranking.warnings)
    say(f"Published. Announce its head, which covers every file: {head}", "Open index.html in this folder:")
    emit([f"{folder}\n"])
