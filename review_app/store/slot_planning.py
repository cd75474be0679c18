"""What new calls are to a model's earlier ones: further items, a retry, a further repeat or a new version.

The calls say it themselves, or the owner does. Nothing is guessed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from review_app.errors import BadInput, Remedy
from review_app.formats import utc_now
from review_app.store.runs import TreatAs
from review_app.store.slots import Asked, Taken

_COMPARED = ["item", "slot", "reply", "latency_s", "error", *Asked._fields]


class RelationUnclear(BadInput):
    """The file does not say what it is to the same model's earlier answers."""


class _Call(NamedTuple):
    """A call, as far as it can be told from another on the same item."""

    item: str
    slot: int
    reply: int | None
    """A hash of the reply. It is None where the call failed or is being replaced, which leaves a gap."""
    latency_s: float | None
    asked: Asked


class _Group(NamedTuple):
    """The new calls of one file, model and `model_version`."""

    part: int
    model: str
    label: str
    rows: NDArray[np.intp]


@dataclass
class _Fit:
    """How the calls of a group compare with stored ones, if `shift` is added to their repeat numbers."""

    shift: int = 0
    added: int = 0
    """Calls on items that had none."""
    beside: int = 0
    """Calls under a repeat number that their item did not have."""
    on_gaps: int = 0
    filled: int = 0
    """Those of the calls on gaps that succeeded."""
    equal: int = 0
    differing: list[str] = field(default_factory=list)
    """The items on which a reply is not the stored one."""


@dataclass(eq=False)
class _Version:
    """One version of a model, with its calls on the items that the new calls are about."""

    key: str
    since: str
    labels: set[str] = field(default_factory=set)
    has_replies: bool = False
    is_new: bool = False
    is_replaced: bool = False
    """Some of its calls belong to a run that the new calls replace."""
    unread: list[Iterable[_Call]] = field(default_factory=list)
    """Calls are read only when others are compared with them, which a model's first file does not need."""
    held: defaultdict[str, dict[int, _Call]] = field(default_factory=lambda: defaultdict(dict))


class SlotPlanner:
    """Gives each new call its slot. First hand it the same models' stored calls, with `take_stored`.

    Args:
        calls: The new calls, with the columns of `Reading.calls` and the digests of what each was asked.
        asked_now: The digests of each item as it is now.
        treat_as: What the owner says that the calls are.
        may_ask: False for calls that have just been paid for, which are never refused.
    """

    def __init__(
        self, calls: pa.Table, asked_now: Mapping[str, Asked], treat_as: TreatAs | None, *, may_ask: bool
    ) -> None:
        self._calls = calls.append_column("slot", calls["repeat"])
        self._asked_now, self._treat_as = asked_now, treat_as
        self._must_be_clear = may_ask and not treat_as
        self._items = pc.unique(calls["item"])
        self._versions: defaultdict[str, dict[str, _Version]] = defaultdict(dict)
        self._repeats_used: defaultdict[str, int] = defaultdict(int)

    def take_stored(self, calls: pa.Table, *, replaced: bool) -> None:
        """Learn of one earlier run's calls. Those of a `replaced` run leave their slots to the new calls."""
        summary = [("since", "min"), ("model_version", "distinct"), ("error", "count"), ([], "count_all")]
        for row in calls.group_by(["model", "version"]).aggregate(summary).to_pylist():
            key, since = row["version"], row["since_min"]
            version = self._versions[row["model"]].setdefault(key, _Version(key, since))
            version.since = min(version.since, since)
            version.labels.update(row["model_version_distinct"])
            version.has_replies |= row["error_count"] < row["count_all"] and not replaced
            version.is_replaced |= replaced
            own = (pc.field("model") == row["model"]) & (pc.field("version") == key)
            wanted = calls.filter(own & pc.field("item").isin(self._items))
            version.unread.append(_calls_in(wanted, replaced=replaced))

    def keep_clear_of(self, withdrawn: Iterable[Taken]) -> None:
        """Number further repeats past those of withdrawn runs, so that these can be put back."""
        for taken in withdrawn:
            self._repeats_used[taken.model] = max(self._repeats_used[taken.model], taken.last_repeat)

    def place(self) -> tuple[pa.Table, list[Taken]]:
        """Return the calls with the columns of their slots, and what they were taken as."""
        slots = self._calls["slot"].to_numpy().copy()
        placed: list[tuple[_Group, _Version, str, _Fit]] = []
        for group in _groups(self._calls):
            version, begins = self._version_for(group)
            taken_as, fit = self._fit(version, group, slots)
            first = "first" if len(self._versions[group.model]) == 1 else "version"
            placed.append(
                (
                    group,
                    version,
                    first if begins or (version.is_new and taken_as == "addition") else taken_as,
                    fit,
                )
            )
            version.labels.update(filter(None, [group.label]))
            version.has_replies |= bool(self._calls["error"].take(group.rows).null_count)
            version.unread.append(_calls_in(self._calls, group.rows, slots))
        self._require_something_new([(group, fit) for group, _, _, fit in placed])
        group_of = np.zeros(len(slots), np.int32)
        for number, (group, *_) in enumerate(placed):
            group_of[group.rows] = number
        calls = self._calls.drop_columns("slot").append_column("slot", pa.array(slots))
        for column, attribute in (("version", "key"), ("since", "since")):
            values = pa.array([getattr(version, attribute) for _, version, _, _ in placed])
            calls = calls.append_column(column, values.take(group_of))
        return calls, self._summed_up(placed, slots)

    def _version_for(self, group: _Group) -> tuple[_Version, bool]:
        """Return the version that the group belongs to, and whether the group begins it."""
        versions = self._in_order(group.model)
        named = [version for version in versions if group.label in version.labels]
        replaced = [version for version in versions if version.is_replaced]
        if versions:
            version = (named or replaced or versions)[-1]
            if self._treat_as == "version":
                # The owner may say so of each file that holds a part of the new version.
                is_part = named or version.is_replaced or (version.is_new and not group.label)
                joins = is_part and not self._answers_again(version, group)
            else:
                is_unnamed = not (version.labels or version.has_replies)
                joins = bool(named) or not group.label or is_unnamed or self._treat_as == "retry"
                if not (joins or version.is_replaced or self._answers_again(version, group)):
                    self._refuse(
                        group, f"is the version {group.label!r} on some items and another version on the rest"
                    )
            if joins:
                return version, False
        since = f"{utc_now()}/{len(versions):04}"
        key = f"{group.label}#{since}" if self._treat_as == "version" else group.label
        begun = self._versions[group.model].setdefault(key, _Version(key, since, is_new=True))
        return begun, True

    def _answers_again(self, version: _Version, group: _Group) -> bool:
        items = self._calls["item"].take(group.rows).to_pylist()
        held = self._held(version)
        return any(self._counts(call) for item in items for call in held[item].values())

    def _fit(self, version: _Version, group: _Group, slots: NDArray[np.int32]) -> tuple[str, _Fit]:
        """Set the group's slots, and return what its calls are to those of the version."""
        if not (version.unread or version.held):
            return "addition", _Fit(added=len(group.rows))
        held, calls = self._held(version), list(_calls_in(self._calls, group.rows, slots))
        if self._treat_as == "repeat":
            used = self._repeats_used[group.model]
            slots[group.rows] += [max(used, *held[call.item]) if held[call.item] else 0 for call in calls]
            return "repeat", _Fit(beside=len(calls))
        numbered = pc.all(self._calls["numbered"].take(group.rows)).as_py()

        def says_itself(fit: _Fit) -> bool:
            return not fit.differing and bool(not fit.beside or fit.equal or (numbered and not fit.shift))

        # A retry may be of any earlier repeat, whose file numbered its calls from 1 as well.
        best = self._compared(held, calls, 0)
        if not (numbered and says_itself(best)):
            last = max(max(held[call.item], default=0) - call.slot for call in calls)
            fits = [best, *(self._compared(held, calls, shift) for shift in range(1, last + 1))]
            best = max(
                fits,
                key=lambda fit: (says_itself(fit), fit.filled + fit.beside * says_itself(fit), -fit.beside),
            )
        if not says_itself(best):
            item = next(iter(best.differing), None) or next(call.item for call in calls if held[call.item])
            self._refuse(group, f"has answered the item {item!r} before")
        slots[group.rows] += best.shift
        return "repeat" if best.beside and not best.equal else "addition" if best.added == len(
            calls
        ) else "retry", best

    def _compared(self, held: defaultdict[str, dict[int, _Call]], calls: Sequence[_Call], shift: int) -> _Fit:
        fit = _Fit(shift)
        for call in calls:
            if (stored := held[call.item].get(call.slot + shift)) is None:
                fit.beside += bool(held[call.item])
                fit.added += not held[call.item]
                continue
            # The same reply after another wait is another call. An unknown wait tells nothing.
            same = call.reply == stored.reply and len({call.latency_s, stored.latency_s} - {None}) < 2
            if not self._counts(stored):
                fit.on_gaps += 1
                fit.filled += call.reply is not None
                # This may be a copy of the reply to the question as it was before an edit.
                fit.differing += [call.item] * (same and call.reply is not None and self._must_be_clear)
            elif same:
                fit.equal += 1
            elif call.reply is not None:
                fit.differing.append(call.item)
        return fit

    def _require_something_new(self, fits: Sequence[tuple[_Group, _Fit]]) -> None:
        """A file that only repeats what is stored may be a copy of it, or a further repeat."""
        bringing = {group.part for group, fit in fits if fit.added or fit.beside or fit.on_gaps}
        for group, fit in fits:
            if group.part not in bringing and (fit.equal or not bringing):
                self._refuse(group, "has answered all of these items before")

    def _refuse(self, group: _Group, cause: str) -> None:
        if self._must_be_clear:
            file = self._calls["file"][group.rows[0]].as_py()
            raise RelationUnclear.at(
                file,
                None,
                f"{group.model} {cause}, and the file does not say what these answers are.",
                Remedy("If they correct a run", "--replaces", "RUN"),
                Remedy("To average them with the earlier ones", "--treat-as", "repeat"),
                Remedy("For a new version", "--treat-as", "version"),
                Remedy("To fill only gaps", "--treat-as", "retry"),
                Remedy("If they come from another system", "--model", "NAME"),
            )

    def _held(self, version: _Version) -> defaultdict[str, dict[int, _Call]]:
        """Return the call that holds each slot of each item."""
        for call in chain.from_iterable(version.unread):
            earlier = version.held[call.item].setdefault(call.slot, call)
            if call.reply is not None and not self._counts(earlier):
                version.held[call.item][call.slot] = call
        version.unread.clear()
        return version.held

    def _counts(self, call: _Call) -> bool:
        return call.reply is not None and call.asked.holds_for(self._asked_now.get(call.item, Asked()))

    def _in_order(self, model: str) -> list[_Version]:
        return sorted(self._versions[model].values(), key=lambda version: (version.since, version.key))

    def _summed_up(
        self, placed: Sequence[tuple[_Group, _Version, str, _Fit]], slots: NDArray[np.int32]
    ) -> list[Taken]:
        alike = defaultdict(list)
        for group, version, taken_as, fit in placed:
            alike[group.model, version, taken_as].append((group, fit))
        return [
            Taken(
                model,
                taken_as,
                version=parts[0][0].label,
                calls=sum(len(group.rows) for group, _ in parts),
                counted=sum(fit.added + fit.beside + fit.filled for _, fit in parts),
                newest=version is self._in_order(model)[-1],
                last_repeat=max(int(slots[group.rows].max()) for group, _ in parts),
            )
            for (model, version, taken_as), parts in alike.items()
        ]


def _calls_in(
    table: pa.Table,
    rows: NDArray[np.intp] | None = None,
    slots: NDArray[np.int32] | None = None,
    *,
    replaced: bool = False,
) -> Iterator[_Call]:
    table = table.select(_COMPARED) if rows is None else table.select(_COMPARED).take(rows)
    columns = {name: table[name].to_pylist() for name in _COMPARED}
    if slots is not None:
        columns["slot"] = slots[rows].tolist()
    for item, slot, reply, latency_s, error, *asked in zip(*columns.values(), strict=True):
        yield _Call(
            item, slot, None if replaced or error is not None else hash(reply), latency_s, Asked(*asked)
        )


def _groups(calls: pa.Table) -> Iterator[_Group]:
    """Yield the groups in the order of their first rows."""
    keys = ["part", "model", "spelling", "model_version"]
    numbered = calls.select(keys).append_column("row", pa.array(np.arange(len(calls))))
    found = numbered.group_by(keys, use_threads=False).aggregate([("row", "list")])
    rows = [own.values.to_numpy() for own in found["row_list"]]
    named = sorted(zip(found.select(keys).to_pylist(), rows, strict=True), key=lambda pair: pair[1][0])
    # A failed call seldom names a version: it goes with the calls that came back.
    last_label = {group["model"]: group["model_version"] for group, _ in named if group["model_version"]}
    merged = defaultdict(list)
    for group, own in named:
        label = group["model_version"] or last_label.get(group["model"], "")
        merged[group["part"], group["model"], group["spelling"], label].append(own)
    for (part, model, _, label), owns in merged.items():
        yield _Group(part, model, label, np.sort(np.concatenate(owns)))
