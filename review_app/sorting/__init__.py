"""Everything that the machine derives from runs, items and grid. It all lives in `.cache/`."""
