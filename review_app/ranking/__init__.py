"""Scores with the verdict prevailing, their estimate, and how far to trust them."""
