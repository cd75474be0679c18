"""This package makes what leaves the desk, which is exports and publications, and verifies it."""
