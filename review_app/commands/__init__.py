"""The `arbiter` command. Each subcommand opens a `Desk`, calls it, and prints.

Every command's module is loaded at start-up, so they import only `Desk` and the descriptions of tables, which
load nothing heavy. Anything else is imported by the function that needs it.
"""

import atexit
import gc
import io
import os
import sys
from itertools import chain
from typing import Any

import click

from review_app.commands import (
    calling,
    record,
    references,
    results,
    review,
    runs,
    scorer,
    serving,
    team,
)
from review_app.commands.output import say
from review_app.errors import ArbiterError

SECTIONS = {
    "Start": [serving.demo, runs.init, runs.add, calling.run, serving.serve, runs.status],
    "Review": [results.plan, review.queue, review.judge, review.disputes, calling.advise],
    "Results": [
        results.rank,
        results.diff,
        results.classes,
        results.health,
        results.queue_rule,
        references.keys,
        references.key,
        record.publish,
    ],
    "The record": [runs.runs, runs.withdraw, record.export, record.verify, record.restore],
    "The team": [team.invite, team.revoke, team.people, team.reviewers, team.set_aside],
    "The scorer": [scorer.check, scorer.explain],
}


class _Arbiter(click.Group):
    """Lists the commands by section, and prints the errors that a user can act on without a traceback."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{command.name:10}", command.get_short_help_str(70)) for command in commands]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArbiterError as error:
            message, code = f"Error: {error}", error.exit_code
        except KeyboardInterrupt:
            message, code = "Interrupted.", 130
        except MemoryError:
            message, code = "Error: out of memory.", 1
        except BrokenPipeError:  # As with `| head`.
            return _drop_unwritten_output()
        except OSError as error:
            _drop_unwritten_output()
            place = f"{error.filename}: " if error.filename else ""
            message, code = f"Error: {place}{error.strerror or error}", 1
        say(message)
        sys.exit(code)


def _drop_unwritten_output() -> None:
    """Discard output that cannot be written, or Python would try it again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Arbiter,
    commands=list(chain(*SECTIONS.values())),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="arbiter-desk")
def arbiter() -> None:
    """The review desk for model benchmarks: the scorer sorts, people decide."""


def main() -> None:
    """Run the command that the process's arguments name."""
    # The estimate's matrices are small: a pool of threads for them costs more than it gives.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or Python would search all the libraries' objects for garbage, many times, as they load and at exit.
    # `with_desk` turns the collector on again.
    gc.disable()
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Exports are UTF-8 with their own line ends, whatever the platform prefers.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    arbiter()
