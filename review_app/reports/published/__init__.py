"""This package writes the files of a publication, and checks them as a reader with no workspace would."""
