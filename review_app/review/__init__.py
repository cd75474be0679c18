"""This package holds what people do: dealing, judging, disputes, and decisions on references."""
