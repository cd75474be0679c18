"""The commands that open the desk in a browser."""

from pathlib import Path
from typing import Any

import click

from review_app.commands.options import with_desk
from review_app.commands.output import say
from review_app.desk import Desk

_FOLDER = click.Path(file_okay=False, path_type=Path)
_port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next that is free]"
)
_browser_option = click.option(
    "--browser/--no-browser", default=True, help="Open the desk in a browser. [default: yes]"
)


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any other needs a login.",
)
@_port_option
@click.option(
    "--url",
    "urls",
    multiple=True,
    help="Where people reach the desk, such as https://desk.example.org. Repeatable.",
)
@click.option(
    "--trust-proxy",
    "proxy",
    metavar="ADDRESS",
    help="Take the user's name from requests that come from this address alone.",
)
@click.option(
    "--user-header",
    default="X-Forwarded-User",
    show_default=True,
    help="The header in which that proxy gives it.",
)
@click.option(
    "--base-url",
    "base_urls",
    multiple=True,
    metavar="URL",
    help="A Chat Completions server that owners may ask from the desk. Repeatable.",
)
@click.option(
    "--as", "author", metavar="NAME", help="Your name, where there is no login. [default: your login name]"
)
@_browser_option
@with_desk
def serve(desk: Desk, browser: bool, **options: Any) -> None:
    """Open the desk.

    \b
    Example:
      arbiter serve --port 8600 --no-browser
    """
    from review_app.web.server import run
    from review_app.web.settings import ServerSettings

    run(desk, ServerSettings.checked(desk, **options), open_browser=browser, say=say)


@click.command()
@click.argument("folder", required=False, type=_FOLDER)
@click.option("-w", "--workspace", type=_FOLDER, help="The same as FOLDER.")
@click.option("-b", "--benchmark", metavar="NAME", help="The benchmark to open first.")
@_port_option
@_browser_option
def demo(folder: Path | None, workspace: Path | None, benchmark: str | None, **options: Any) -> None:
    """Copy the example workspace to a folder, and open the desk on it.

    FOLDER is arbiter-demo by default. Run it again, and you go on where you left off.

    \b
    Example:
      arbiter demo my-demo -b invoices
    """
    target = folder or workspace or Path("arbiter-demo")
    say(f"{'Copied the example to' if Desk.copy_example(target) else 'Going on with'} {target}.")
    click.get_current_context().invoke(serve, workspace=target, benchmark=benchmark or "grounding", **options)
