"""Invented benchmarks whose every verdict is known, so that the estimate has a truth to meet."""

import random

from tests.support import word

VERBATIM, REWORDED, DOUBTFUL = "verbatim", "reworded", "doubtful"


def key(number):
    return f"Mount {word(number)}"


def answer(kind, number, wording=0):
    """What the scorer sorts as that kind, for the item whose key is `key(number)`."""
    return {
        VERBATIM: key(number),
        REWORDED: key(number).upper() + "." * wording,
        DOUBTFUL: f"Harbour {word(9999 - wording)}",
    }[kind]


class Known:
    """A benchmark on the bench, with what people would say of each case.

    `models` gives each model a (kind, accepted) for each item. No two models share a case, but for
    verbatim answers.
    """

    def __init__(self, bench, models, grid=None):
        self.bench, self.desk = bench, bench.desk
        replies = {
            model: [answer(kind, n, wording) for n, (kind, _) in enumerate(answers)]
            for wording, (model, answers) in enumerate(models.items())
        }
        bench.add(replies, [key(n) for n in range(max(map(len, models.values())))], grid)
        self.outcomes = list(self.desk.export("outcomes"))
        self.accepted = {r["case"]: models[r["model"]][int(r["item"][1:]) - 1][1] for r in self.outcomes}

    def truth(self, model):
        verdicts = [self.accepted[row["case"]] for row in self.outcomes if row["model"] == model]
        return sum(verdicts) / len(verdicts)

    def judge(self, cases):
        self.desk.judge(
            {"case": case, "verdict": "correct" if self.accepted[case] else "wrong"} for case in cases
        )

    def review(self, limit=None):
        self.judge(queue(self.desk, limit))

    def covers(self, model):
        ranked = self.bench.model(model)
        return ranked.estimate_low - 1e-9 <= self.truth(model) <= ranked.estimate_high + 1e-9


def mixture(seed, **counts):
    """Shuffled answers, from a (number, number accepted) for each kind."""
    answers = [(kind, n < accepted) for kind, (size, accepted) in counts.items() for n in range(size)]
    random.Random(seed).shuffle(answers)
    return answers


def queue(desk, limit=None):
    return [row["case"] for row in desk.queue(limit)]


def width(model):
    return model.estimate_high - model.estimate_low


def interval(model):
    return model.estimate_low, model.estimate, model.estimate_high


def judge_all(desk, accepts):
    """Judge every answer, queued or not. `accepts` is given each row of the outcomes."""
    verdicts = {row["case"]: "correct" if accepts(row) else "wrong" for row in desk.export("outcomes")}
    desk.judge({"case": case, "verdict": verdict} for case, verdict in verdicts.items())
