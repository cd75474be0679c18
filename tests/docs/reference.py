"""The command reference, made from the commands. `python -m tests.docs.reference` writes it."""

import click

from review_app.commands import SECTIONS
from tests.support import REPOSITORY

PAGE = REPOSITORY / "docs" / "commands.md"
OPENING = """# Commands

Commands print data to standard output, and messages to standard error. They exit with 0 when they are done,
and with 1 when they refuse or a check fails. They exit with 2 on bad input, and have then changed nothing.

These options are the same wherever they appear:

- `-w PATH` names the workspace, which is this folder by default. Every command takes it.
- `-b NAME` names the benchmark, if the workspace has several. Every command takes it.
- `--as NAME` and `--reason TEXT` say who acted and why, for the audit log.
- `-o FILE` writes the output to a file.
- `--format` chooses the form of the output. The first choice is the default.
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
