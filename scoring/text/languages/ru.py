"""Russian."""

from scoring.text.language import Language

WORDS = Language(answer_markers="ответ", yes="да", no="нет")
