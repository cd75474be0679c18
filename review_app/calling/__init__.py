"""Asking models, for replies and for advice."""
