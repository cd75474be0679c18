"""A publication leaves out people's names, the benchmark's texts, invitations and local paths."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import tomlkit

from review_app.errors import Message
from review_app.ledger.events import SYSTEM_AUTHOR, WITHHELD, Event, mentions_of, with_pseudonyms
from review_app.ledger.payloads import AccessRevoked, Invited, RoleChanged
from review_app.ledger.withholding import Withholder
from review_app.names import any_of, name_key
from review_app.ranking.results import Ranking
from scoring import Grid

_FOLDERS = re.compile(
    r"(?<![\w.-])(?:[A-Za-z]:|~[\w-]*|\.{1,2})?[\\/]+(?:[^\\/,=\s][^\\/,=]*[\\/]+)+(?=[^\\/])"
)
_ABOUT_ACCESS = (Invited.kind, RoleChanged.kind, AccessRevoked.kind)
_NAMING_MEMBERS = ("models", "adviser", "source")
_EXAMPLE_ITEM = re.compile(r", such as ['\"].*", re.DOTALL)
_PRIVATE_SETTINGS = {"guidelines", "prompt", "judge"}

Value = TypeVar("Value")


def visible_to_readers(*, pseudonyms: bool, withhold: bool) -> list[str]:
    """List what a reader of the publication will be able to see."""
    return [
        "the benchmark's title, and the names of its models, versions, tasks and fields",
        "each model's scores, costs and times, and the outcome of each answer",
        "each verdict and its time, " + ("under a pseudonym" if pseudonyms else "with its reviewer's name"),
        *(
            ["the settings, without comments, guidelines, prompts or the criteria's texts"]
            if withhold
            else [
                "the settings file, with its comments, guidelines and prompts",
                "the items' ids, and the question, reference and reply of each case that was judged",
                "reviewers' notes, and owners' reasons",
            ]
        ),
    ]


class Privacy:
    """Takes out of one publication what its readers may not see.

    Args:
        people: Everyone whom the ledger names, if they are to get pseudonyms.
        withhold: Whether questions, references, replies and notes are left out.
        names: The names of the models, versions and advisers, any of which may be a local path.
    """

    def __init__(self, people: list[str], withhold: bool, names: Iterable[str]) -> None:
        self._people, self._mentions = people, mentions_of(people)
        self.withholder = Withholder() if withhold else None
        self._short_names = _short_names(sorted(set(names)))
        self._paths = re.compile(any_of(self._short_names))

    def without_paths(self, value: Value) -> Value:
        """Return a text, or a list or dict of texts, with each local path cut to its last part."""
        shown: Any = value
        if isinstance(value, str):
            shown = self._paths.sub(lambda path: self._short_names[path[0]], value)
        elif isinstance(value, list):
            shown = list(map(self.without_paths, value))
        elif isinstance(value, dict):
            shown = {key: self.without_paths(member) for key, member in value.items()}
        return shown  # type: ignore[no-any-return]

    def event(self, event: Event) -> Event:
        """Return the event as the published log has it."""
        if self._people:
            event = with_pseudonyms(event, self._mentions)
        elif event["kind"] in _ABOUT_ACCESS:
            event = with_pseudonyms(event, self._mentions, roles=["subject"])
        event = self.withholder.event(event) if self.withholder else event
        named = {key: event[key] for key in _NAMING_MEMBERS if event.get(key)}
        short = self.without_paths(named)
        if "source" in named:
            short["source"] = _FOLDERS.sub("", named["source"])
        return event if short == named else event | short | {"withheld": True}

    def ranking(self, ranking: Ranking) -> Ranking:
        """Return the ranking as it is published. Its warnings may name a reviewer or an item."""
        named = re.compile(rf"(?<![\w-])(?:{any_of(set(self._people) - {SYSTEM_AUTHOR})})(?![\w-])")
        findings = {
            "warnings": [Message(said).cause for said in ranking.warnings]
        }  # Remedies are for owners.
        shown = Ranking.model_validate(self.without_paths(ranking.model_dump() | findings))
        for model in shown.models:
            model.versions.sort()
        shown.warnings = [named.sub("[name withheld]", said) for said in shown.warnings]
        if self.withholder:
            shown.warnings = [_EXAMPLE_ITEM.sub("", said).rstrip(".") + "." for said in shown.warnings]
        return shown

    def settings(self, grid: Grid, file: bytes) -> bytes:
        """Return `benchmark.toml` as it is published."""
        if not self.withholder:
            return file
        public = grid.model_dump(mode="json", exclude_defaults=True, exclude=_PRIVATE_SETTINGS)
        for criterion in public.get("criteria", {}).values():
            criterion["text"] = WITHHELD
        return tomlkit.dumps(self.without_paths(public)).encode()


def _short_names(names: list[str]) -> dict[str, str]:
    """Return the last part of each name that holds a path, numbered where two would be alike."""
    short = {name: cut for name in names if (cut := _FOLDERS.sub("", name)) != name}
    uses = Counter(name_key(short.get(name, name)) for name in names)
    numbers = {key: number for number, key in enumerate(dict.fromkeys(map(name_key, short)), 1)}
    return {
        name: cut if uses[name_key(cut)] == 1 else f"{cut} ({numbers[name_key(name)]})"
        for name, cut in short.items()
    }
