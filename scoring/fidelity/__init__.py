"""This package scores free text: it checks a reply's figures against the source, and checks its style."""
