"""Giving every call its model and its repeat number, once all the files are read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from review_app.errors import BadInput, Remedy
from review_app.intake.tables.columns import listed
from review_app.names import taken_to_be, usual_spellings
from review_app.wording import count

FILE_SLOT = "{file}"


def name_models(calls: pa.Table, given: str, notes: list[str]) -> pa.Table:
    """Return the calls with each model's usual spelling, and the name as written in the column `spelling`.

    `given` names the calls that have no model. If all have one and the same, it renames that model.
    """
    tally = pc.value_counts(calls["model"]).to_pylist()
    names = usual_spellings({entry["values"]: entry["counts"] for entry in tally if entry["values"]})
    usual = list(dict.fromkeys(names.values()))
    notes += taken_to_be("model", names)
    has_name = pc.not_equal(calls["model"], "")
    nameless = calls.select(["error", "file", "row"]).filter(pc.invert(has_name))
    # A batch's failed lines name no model. They belong with the answers that came back.
    if (answered := nameless.filter(nameless["error"].is_null())) or len(usual) == 1:
        nameless = answered
    if nameless and not given:
        [first] = nameless[:1].to_pylist()
        remedy = Remedy("To name it", "--model", "NAME")
        raise BadInput.at(first["file"], first["row"], "it does not name the model.", remedy)
    if given and not nameless:
        if usual[1:]:
            raise BadInput(
                f"The name {given!r} would make one model of several: {listed(usual)}. Leave it out."
            )
        has_name = False
    files = calls["file"].unique().to_pylist()
    by_file = {file: (given or usual[0]).replace(FILE_SLOT, Path(file).stem) for file in files}
    fallback = _mapped(calls["file"], by_file)
    named = with_column(calls, "model", pc.if_else(has_name, _mapped(calls["model"], names), fallback))
    return named.append_column("spelling", pc.if_else(has_name, calls["model"], fallback))


def number_repeats(calls: pa.Table, setups: Mapping[str, str], notes: list[str]) -> pa.Table:
    """Number each model's answers to an item within a file, and add the columns `part` and `numbered`.

    Numbers that the file gives are kept, unless some are missing. Logs with the same entry in `setups` are
    one part, and are numbered through. What any other file is to the rest is left to the store.
    """
    # A failed call seldom knows the version, so versions are apart only for a model that has several.
    counted = calls.group_by("model").aggregate([("model_version", "count_distinct")])
    several = counted["model"].filter(pc.greater(counted["model_version_count_distinct"], 1))
    versions = pc.if_else(pc.is_in(calls["model"], several), calls["model_version"], "")
    files, parts = _groups(calls["file"]), _groups(_mapped(calls["file"], setups))
    pairs = _groups(parts, calls["spelling"], versions, calls["item"])
    given = calls["repeat"].fill_null(-1).to_numpy()
    in_file = _groups(pairs, given, files)
    if (twice := in_file[_is_shared(in_file) & (given >= 0)]).size:
        first, second = calls.filter(in_file == twice[0])[:2].to_pylist()
        raise BadInput.at(
            second["file"],
            second["row"],
            f"{second['model']!r} answers the item {second['item']!r} as repeat {second['repeat']} here "
            f"and in row {first['row']}. Remove one.",
            Remedy("To number them anew", "--column", "repeat=-"),
        )
    anew = np.isin(pairs, pairs[_is_shared(_groups(pairs, given)) | (given < 0)])
    # A call's place is its position in this order, counted from the first call of its pair.
    order = np.lexsort((given, files, pairs))
    places = order.argsort() - pairs[order].searchsorted(pairs) + 1
    if further := int((places[anew] > 1).sum()):
        notes.append(
            f"{count(further, 'answer')} to an item that the model had already answered: counted as repeats."
        )
    calls = with_column(calls, "repeat", pa.array(np.where(anew, places, given), pa.int32()))
    return calls.append_column("part", [parts]).append_column("numbered", [~anew])


def renamed(calls: pa.Table, column: str, names: Mapping[str, str]) -> pa.Table:
    """Return the calls with the values of one column replaced as `names` says."""
    return with_column(calls, column, _mapped(calls[column], names))


def with_column(calls: pa.Table, name: str, column: Any) -> pa.Table:
    """Return the calls with one column replaced."""
    return calls.set_column(calls.column_names.index(name), name, column)


def _mapped(column: Any, names: Mapping[str, str]) -> Any:
    old, new = (pa.array(list(side), pa.string()) for side in (names, names.values()))
    return pc.coalesce(new.take(pc.index_in(column, old)), column)


def _groups(*columns: Any) -> Any:
    """Return a number for each row, from 0. Rows that agree in all these columns get the same one."""
    groups: Any = 0
    for column in columns:
        codes = np.asarray(pc.index_in(column, pc.unique(column)), np.int64)
        groups = np.unique(groups * len(codes) + codes, return_inverse=True)[1]
    return groups


def _is_shared(groups: Any) -> Any:
    """Return for each row whether another is in its group."""
    return np.bincount(groups)[groups] > 1
