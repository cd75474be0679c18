"""Portuguese."""

from scoring.text.language import Language

WORDS = Language(answer_markers="resposta", yes="sim", no="não|falso")
