"""Free text with no reference: its figures held against the source, and its style checked."""

from scoring.fidelity.rules import FIDELITY_VERSION
from scoring.fidelity.scorer import FigureEvidence, FigureScorer
from scoring.fidelity.style import style_faults

__all__ = ["FIDELITY_VERSION", "FigureEvidence", "FigureScorer", "style_faults"]
