"""Giving every call its model and its repeat number, once all the files are read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from review_app.errors import BadInput
from review_app.intake.tables.columns import listed
from review_app.names import taken_to_be, usual_spellings
from review_app.wording import count

FILE_SLOT = "{file}"
_UNNUMBERED = -1


def name_models(calls: pa.Table, given: str | None, notes: list[str]) -> pa.Table:
    """`given` names the answers that have no model. Where all have one and the same, it renames that.

    The further column `spelling` keeps each name as it was written.
    """
    tally = pc.value_counts(calls["model"]).to_pylist()
    names = usual_spellings({entry["values"]: entry["counts"] for entry in tally if entry["values"]})
    usual = list(dict.fromkeys(names.values()))
    notes += taken_to_be("model", names)
    spellings: dict[str, str] = {}
    nameless = calls.select(["model", "error", "file", "row"]).filter(pc.equal(calls["model"], ""))
    # A batch's failed lines name no model: they belong with the answers that came back.
    all_named = not nameless["error"].null_count and (len(usual) == 1 or not len(nameless))
    if given and all_named:
        if len(usual) > 1:
            models = listed(usual)
            raise BadInput(f"--model would make one model of several: {models}. Leave it out.")
        names, spellings = dict.fromkeys(names, given), dict.fromkeys(names, given)
    elif not given and not all_named:
        first = nameless.slice(max(0, pc.index(pc.is_null(nameless["error"]), True).as_py()), 1).to_pylist()[
            0
        ]
        raise BadInput.at(first["file"], first["row"], "it does not name the model. Say --model NAME.")
    names[""] = spellings[""] = given or usual[0]
    models, spelt = (renamed(calls, "model", each)["model"] for each in (names, spellings))
    if given and FILE_SLOT in given:
        files = pc.unique(calls["file"])
        named = pa.array([given.replace(FILE_SLOT, Path(file).stem) for file in files.to_pylist()])
        of_file = named.take(pc.index_in(calls["file"], files))
        models, spelt = (pc.if_else(pc.equal(each, given), of_file, each) for each in (models, spelt))
    return _with(calls, "model", models).append_column("spelling", spelt)


def renamed(calls: pa.Table, column: str, names: Mapping[str, str]) -> pa.Table:
    old, new = (pa.array(list(side), pa.string()) for side in (names, names.values()))
    return _with(calls, column, pc.coalesce(new.take(pc.index_in(calls[column], old)), calls[column]))


def number_repeats(calls: pa.Table, setups: Mapping[str, str], notes: list[str]) -> pa.Table:
    """Number each model's answers to an item within a file, and add the columns `part` and `numbered`.

    Numbers that the file gives are kept, unless some are missing. Logs that state the same setup are one
    part, and are numbered through. What any other file is to the rest is left to `later_calls`.
    """
    files, parts = _codes(calls["file"]), _codes(renamed(calls, "file", setups)["file"])
    spellings = _codes(calls["spelling"])
    models = parts * (spellings.max() + 1) + spellings
    # A failed call seldom knows the version, so versions are apart only for a model that has several.
    named = calls.select(["model", "model_version"]).drop_null().group_by("model")
    counted = named.aggregate([("model_version", "count_distinct")]).to_pylist()
    several = pa.array(
        [row["model"] for row in counted if row["model_version_count_distinct"] > 1], pa.string()
    )
    versions = _codes(pc.if_else(pc.is_in(calls["model"], several), calls["model_version"].fill_null(""), ""))
    models = np.unique(models * (versions.max() + 1) + versions, return_inverse=True)[1]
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
    calls = _with(calls, "repeat", pa.array(np.where(anew, places, given), pa.int32()))
    return calls.append_column("part", pa.array(parts)).append_column("numbered", pa.array(~anew))


def _codes(column: pa.ChunkedArray) -> NDArray[np.int64]:
    return np.asarray(pc.index_in(column, pc.unique(column)).to_numpy(), np.int64)


def _with(calls: pa.Table, name: str, column: Any) -> pa.Table:
    return calls.set_column(calls.schema.get_field_index(name), calls.schema.field(name), column)
