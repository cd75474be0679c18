"""Files in, runs out: tables, harness logs, items, grids and verdicts."""

from review_app.intake.answers import read_answers
from review_app.intake.grid import grid_text, read_grid
from review_app.intake.items import read_items
from review_app.intake.tables.columns import ColumnsUnclear
from review_app.intake.verdicts import read_verdicts

__all__ = ["ColumnsUnclear", "grid_text", "read_answers", "read_grid", "read_items", "read_verdicts"]
