"""The command reference, made from the commands. `python -m tests.docs.reference` writes it."""

import click

from review_app.commands import SECTIONS
from tests.support import REPOSITORY

PAGE = REPOSITORY / "docs" / "commands.md"
OPENING = """# Commands

Data goes to standard output, and messages to standard error. Exit 0: done. Exit 1: refused, or a check
failed. Exit 2: bad input, and nothing was changed.

Every command takes `-w PATH`, the workspace (by default this folder), and `-b NAME`, the benchmark where
there are several. `--as NAME` signs the ledger's event, `--reason TEXT` goes in it, and `-o FILE` writes to
a file that a spreadsheet can open. The first `--format` is the default.
"""
IN_USAGE = {"--as": "[--as]", "--reason": "[--reason]", "-o": "[-o]"}


def reference():
    parts, said = [OPENING], {}
    for title, commands in SECTIONS.items():
        parts += [f"## {title}\n", *(_described(command, said) for command in commands)]
    return "\n".join(parts)


def _described(command, said):
    """An option that an earlier command explains in the same words is only named."""
    context = click.Context(command)
    usage, lines, repeated = ["arbiter", command.name, *command.collect_usage_pieces(context)[1:]], [], {}
    for option in command.params:
        if not isinstance(option, click.Option) or option.name in ("workspace", "benchmark"):
            continue
        flags = option.get_help_record(context)[0]
        if option.name == "format":
            formats = dict.fromkeys([option.default, *option.type.choices])
            usage.append(f"[--format {'|'.join(formats)}]")
        elif option.opts[0] in IN_USAGE:
            usage.append(IN_USAGE[option.opts[0]].strip("[]" * option.required))
        elif (earlier := said.setdefault((flags, option.help), command.name)) != command.name:
            repeated.setdefault(earlier, []).append(f"`{option.opts[0]}`")
        else:
            default = f" [default: {option.default}]" if option.show_default else ""
            lines.append(f"- `{flags.removesuffix(' RANGE')}`: {option.help or ''}{default}\n")
    lines += [f"- {', '.join(flags)}: as for `{earlier}`.\n" for earlier, flags in repeated.items()]
    about = "\n".join(line.strip() for line in command.help.partition("\b")[0].splitlines() if line.strip())
    example = f"```sh\n{example_of(command)}\n```\n"
    return f"### `{' '.join(usage)}`\n\n{about}\n\n{example}" + "\n" * bool(lines) + "".join(lines)


def example_of(command):
    return command.help.partition("Example:")[2].strip()


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
