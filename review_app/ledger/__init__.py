"""The append-only, hash-chained record of what people decided."""
