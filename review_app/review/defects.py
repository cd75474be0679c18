"""Replies that look like the harness's fault, and not the model's."""

from collections.abc import Iterator

from review_app.board.snapshot import Snapshot
from review_app.wording import count

_RUNS_ON, _MOSTLY_UNUSABLE = 0.1, 0.5


def defect_warnings(snapshot: Snapshot, run: str | None = None) -> Iterator[tuple[str, str]]:
    """Yield a model's name and a warning, for each sign of a faulty harness in one `run` or in all."""
    for row in snapshot.fixed_rows("health.defects", run=run):
        model, replies = row["model"], row["replies"]
        of_all = f"of the {count(replies, 'reply', 'replies')} of {model}"
        if row["error_texts"]:
            advice = "Such replies are probably failed calls: retry them, or give them an `error`."
            yield model, f"An error message stands in {row['error_texts']:,} {of_all}. {advice}"
        if row["run_on"] > _RUNS_ON * replies:
            advice = "Only what comes first is graded. Check its stop sequences."
            yield model, f"{row['run_on']:,} {of_all} run on past their answer. {advice}"
        if row["unusable"] > _MOSTLY_UNUSABLE * replies:
            advice = f"(most often {row['commonest']}). Check its prompt and token limit."
            yield model, f"{row['unusable']:,} {of_all} are empty, cut off or unreadable {advice}"
