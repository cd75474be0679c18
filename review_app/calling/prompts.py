"""The prompt for an item. No reference reaches it."""

import json
from collections import Counter
from collections.abc import Iterable

from review_app.calling.calls import Prompt
from review_app.calling.reply_shape import Shape, placeholder
from review_app.intake.item_identity import ItemRow
from scoring import PLAIN_FIELD, Grid
from scoring.grader import grader_of
from scoring.nesting import is_rows
from scoring.prompt import filled, slots_in
from scoring.text.abstention import STANDARD_PHRASE

"""An item as `items.jsonl` holds it."""


class Prompter:
    """Makes the prompt for each of a benchmark's `items`, as the `grid` says."""

    def __init__(self, grid: Grid, items: Iterable[ItemRow]) -> None:
        self._grid, self._shape = grid, Shape()
        self.settings = grid.model_dump(mode="json", include={"prompt", "answer_marker"}, exclude_none=True)
        """The settings that the prompts depend on. They are stored with a run."""
        self._objects_ahead: Counter[str | None] = Counter()
        """For each task, how many more of its references are objects than are not."""
        self._given: set[str] = set()
        for item in items:
            self._given |= item.keys()
            if (reference := _reference(item)) is not None:
                self._objects_ahead[item.get("task")] += 1 if isinstance(reference, dict) else -1
                self._shape.add_reference(reference)
        self._shape.add_declared_fields(grid)

    def prompt(self, item: ItemRow, repeat: int = 1) -> Prompt:
        """Return the prompt for an item. Each further `repeat` adds 1 to the seed."""
        spec, source = self._grid.prompt, item.get("context") or ""
        values = {"question": item.get("question") or "", "context": source}
        values["instructions"] = self._instructions(item)
        parts = (
            source and "<source>\n{context}\n</source>",
            values["question"] and "{question}",
            values["instructions"] and "{instructions}",
        )
        sampling = spec.model_dump(mode="json", exclude={"system", "template"}, exclude_none=True)
        if spec.seed is not None:
            sampling["seed"] = spec.seed + repeat - 1
        text = filled(spec.template or "\n\n".join(filter(None, parts)), values)
        # The system prompt of the settings takes the place of the conversation's own.
        turns = [
            turn for turn in item.get("messages", ())[:-1] if not (spec.system and turn["role"] == "system")
        ]
        return Prompt(
            spec.system and filled(spec.system, values), text, item.get("document"), sampling, turns
        )

    def warnings(self) -> list[str]:
        """Return a warning for each part of the items that the template keeps from the models."""
        spec = self._grid.prompt
        used = slots_in(f"{spec.system} {spec.template}") if spec.template else self._given
        return [
            f"The items have a {name}, and the prompt's template lacks {{{name}}}: models do not see it."
            for name in ("question", "context")
            if name in self._given - used
        ]

    def _instructions(self, item: ItemRow) -> str:
        """Return the text that tells a model how to answer and how to abstain."""
        grid = self._grid
        if not grader_of(grid).compares_with_references:
            return (
                "" if item.get("question") else "Summarise the source. "
            ) + "State no figure that the source does not support."
        is_open_ended = item.get("criteria") or grid.criteria or item.get("messages")
        if is_open_ended and "reference" not in item and not grid.fields:
            return ""
        where = "the document" if item.get("document") else "the source" if item.get("context") else None
        if members := self._members(item):
            example = {name: member.example(grid, name) for name, member in members.items()}
            rows = " A list has one object for each row, and is empty if there is none."
            return (
                "Reply with one JSON object of this shape, and nothing else:\n"
                f"{json.dumps(example, indent=2, ensure_ascii=False)}\n"
                f"Use null for a value that {f'{where} does not give' if where else 'cannot be determined'}."
                + (rows if Shape(members).has_rows else "")
            )
        lacking = f"{where} does not give the answer" if where else "the question cannot be answered"
        return (
            "End your reply with one line of this form:\n"
            f"{grid.answer_marker} {placeholder(grid, PLAIN_FIELD)}\n"
            f"If {lacking}, end with:\n{grid.answer_marker} {STANDARD_PHRASE}"
        )

    def _members(self, item: ItemRow) -> dict[str, Shape]:
        """Return the fields to ask for. There are none if the answer is one value."""
        reference, members = _reference(item), self._shape.members
        if isinstance(reference, dict):
            return {name: member for name, member in members.items() if name in reference}
        # Where the answer is "not stated", the item must look like the others of its task.
        if (
            reference is None
            and self._objects_ahead[item.get("task")] >= 0
            and (list(members) != [PLAIN_FIELD] or self._shape.has_rows)
        ):
            return members
        return {}


def _reference(item: ItemRow) -> object:
    """Return an item's reference. A bare list of rows is wrapped as the one field of an object."""
    reference = item.get("reference")
    return {PLAIN_FIELD: reference} if is_rows(reference) else reference
