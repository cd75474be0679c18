"""Giving every call its model and its repeat number, once all the files are read."""

import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from review_app.errors import BadInput
from review_app.intake.tables.columns import listed
from review_app.wording import count

FILE_SLOT = "{file}"
_UNNUMBERED = -1


def name_models(calls: pa.Table, given: str | None, notes: list[str]) -> pa.Table:
    """`given` names the answers that have no model. Where all have one and the same, it renames that."""
    tally = sorted(pc.value_counts(calls["model"]).to_pylist(), key=lambda entry: -entry["counts"])
    usual: dict[str, str] = {}
    names = {}
    for name in (entry["values"] for entry in tally if entry["values"]):
        loose = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        names[name] = usual.setdefault(loose, name)
        if names[name] != name:
            notes.append(f"The model {name!r} was taken to be {names[name]!r}.")
    nameless = calls.select(["model", "error", "file", "row"]).filter(pc.equal(calls["model"], ""))
    # A batch's failed lines name no model: they belong with the answers that came back.
    all_named = not nameless["error"].null_count and (len(usual) == 1 or not len(nameless))
    if given and all_named:
        if len(usual) > 1:
            models = listed(list(usual.values()))
            raise BadInput(f"--model would make one model of several: {models}. Leave it out.")
        names = dict.fromkeys(names, given)
    elif not given and not all_named:
        first = nameless.sort_by([("error", "ascending", "at_start")]).slice(0, 1).to_pylist()[0]
        raise BadInput.at(first["file"], first["row"], "it does not name the model. Say --model NAME.")
    names[""] = given or next(iter(usual.values()))
    models = pa.array(list(names.values()), pa.string()).take(
        pc.index_in(calls["model"], pa.array(list(names), pa.string()))
    )
    if given and FILE_SLOT in given:
        files = pc.unique(calls["file"])
        named = pa.array([given.replace(FILE_SLOT, Path(file).stem) for file in files.to_pylist()])
        models = pc.if_else(pc.equal(models, given), named.take(pc.index_in(calls["file"], files)), models)
    return _with(calls, "model", models)


def number_repeats(calls: pa.Table, notes: list[str]) -> pa.Table:
    """Numbers that the files give are kept, unless some are missing or two files share one."""
    models, files = _codes(calls["model"]), _codes(calls["file"])
    pairs = _codes(calls["item"]) * (models.max() + 1) + models
    given = calls["repeat"].fill_null(_UNNUMBERED).to_numpy()
    by_number = np.lexsort((files, given, pairs))
    same = (np.diff(pairs[by_number]) == 0) & (np.diff(given[by_number]) == 0)
    twice = same & (np.diff(files[by_number]) == 0) & (given[by_number][1:] != _UNNUMBERED)
    if twice.any():
        at = int(twice.argmax())
        first, second = (calls.slice(int(by_number[i]), 1).to_pylist()[0] for i in (at, at + 1))
        cause = (
            f"{second['model']!r} answers the item {second['item']!r} as repeat {second['repeat']} here "
            f"and in row {first['row']}. Remove one, or number them anew with --column repeat=-."
        )
        raise BadInput.at(second["file"], second["row"], cause)
    anew = np.isin(pairs, np.concatenate((pairs[by_number][1:][same], pairs[given == _UNNUMBERED])))
    order = np.lexsort((given, files, pairs))
    places = np.empty(len(calls), np.int32)
    places[order] = np.arange(len(calls)) - np.searchsorted(pairs[order], pairs[order]) + 1
    if further := int((anew & (places > 1)).sum()):
        notes.append(
            f"{count(further, 'answer')} to an item that the model had already answered: counted as repeats."
        )
    return _with(calls, "repeat", pa.array(np.where(anew, places, given), pa.int32()))


def _codes(column: pa.ChunkedArray) -> NDArray[np.int64]:
    return np.asarray(pc.index_in(column, pc.unique(column)).to_numpy(), np.int64)


def _with(calls: pa.Table, name: str, column: Any) -> pa.Table:
    return calls.set_column(calls.schema.get_field_index(name), calls.schema.field(name), column)
