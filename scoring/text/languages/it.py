"""Italian."""

from scoring.text.language import Language

WORDS = Language(answer_markers="risposta", yes="sì", no="no|falso")
