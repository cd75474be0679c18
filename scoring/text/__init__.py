"""Text read once, for both scorers: its reasoning, markup, sentences and words."""
