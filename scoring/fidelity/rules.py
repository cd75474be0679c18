"""The rules by which a figure is sorted."""

FIDELITY_VERSION = "0"

FIDELITY_RULES = {
    "figure-verbatim": "The figure is written as in the source.",
    "figure-same-value": "The source has the same value in another form.",
    "figure-absent": "The source has no such figure.",
}
