"""This package scores and orders the models with the verdict prevailing, and says how far to trust that."""
