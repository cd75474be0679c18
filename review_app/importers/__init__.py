"""Reads the files that people bring: answers, items, grids and verdicts. Writes nothing."""

from review_app.importers.answers import read_answers
from review_app.importers.grid import grid_text, read_grid
from review_app.importers.items import read_items
from review_app.importers.tables.columns import ColumnsUnclear
from review_app.importers.tables.roles import ROLES
from review_app.importers.verdicts import read_verdicts

__all__ = ["ROLES", "ColumnsUnclear", "grid_text", "read_answers", "read_grid", "read_items", "read_verdicts"]
