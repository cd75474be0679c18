"""The commented grid that a new benchmark starts with."""

import orjson

_BODY = """
# Every key is optional. What follows shows the defaults, or an example where there is none.

# kind = "answers"          # or "fidelity": free text checked against its source
# locale = "en_US"          # how numbers and dates are written; an item's or a field's own wins
# blank_references = "not-stated"  # or "not-scored": a blank among an item's references in a sheet
# answer_marker = "ANSWER:"
# abstentions = ["no data"] # further ways of saying "not stated"
# average = "items"         # or "tasks"
# rank_by = "score"         # or "straight_through", "hallucination_rate"
# guidelines = "Shown to reviewers."

# [fields.total]            # a plain question has one field, named answer
# type = "amount"           # auto, number, amount, date, time, ratio, identifier, text, choice, boolean,
#                           # formula, open
# weight = 3                # 1 to 3, default 1
# critical = true           # an item goes straight through when these are all correct
# aliases = ["gross_total"] # other keys under which replies give it

# [tasks.lookup]
# gate = 1.0                # the least score on this task that passes

# [review]
# control_rate = 0.1        # the share of decided answers that people check
# control_min = 20          # at least this many a model, of correct and of wrong
# reviewers_per_case = 1
# double_check_rate = 0.0   # the share of cases that get a second opinion
# seed = 1

# [prompt]                  # how models are asked
# system = "You are a careful analyst."
# max_tokens = 1000
"""


def starter_grid(question: str = "") -> str:
    if question:
        # A JSON string is a TOML string, but for DEL.
        return f"question = {orjson.dumps(question.replace(chr(0x7F), '')).decode()}\n{_BODY}"
    return f'# question = "In one sentence, what should this benchmark tell you?"\n{_BODY}'
