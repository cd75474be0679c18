"""What a long reply costs: without a marker beside with one, and as it grows.

    python measure/reply_length.py [--longest 1000000] [--only NAME] [--markers]

First, invented worked solutions, all distinct, ten an item and three in ten wrong, are sorted with each
ending. The time takes in reading the item.

Then each of some replies built to be hard is sorted as every type at a tenth of the length and at the
full length. Linear time makes the second 10 times the first, and quadratic time 100 times. Exits 1 above
25 times.
"""

import argparse
import sys
import time
from collections.abc import Callable
from itertools import product
from random import Random

from scoring import FieldSpec, FieldType, Grid, Item, ItemScorer

MOST_GROWTH = 25
_TOO_QUICK_TO_TELL = 0.005

KEYS = {
    FieldType.AUTO: "42",
    FieldType.AMOUNT: "42.00",
    FieldType.DATE: "2020-03-04",
    FieldType.IDENTIFIER: "KT-204",
    FieldType.CHOICE: "B",
    FieldType.BOOLEAN: "yes",
    FieldType.OPEN: "Tarn Hollow",
    FieldType.TEXT: None,
}


def repeated(piece: str, before: str = "", after: str = "") -> Callable[[int], str]:
    return lambda length: before + piece * (length // len(piece)) + after


REPLIES: dict[str, Callable[[int], str]] = {
    "prose": repeated("The van left Tarn Hollow on 4 March 2020 with 42 crates, so B is likely. "),
    "prose, then a marker": repeated("The van left with 41 crates.\n", after="ANSWER: 42"),
    "a marker, then prose": repeated("The van left with 41 crates.\n", before="ANSWER: 42\n"),
    "sums": repeated("The van took 40 + 2 = 42 (or 42.0), so "),
    "denials": repeated("not Tarn Hollow, maybe 42, "),
    "one digit run": repeated("7", before="ANSWER: "),
    "one decimal": repeated("7", before="ANSWER: 42."),
    "digit groups": repeated(",777", before="ANSWER: 7"),
    "spaced groups": repeated(" 777", before="ANSWER: 7"),
    "distinct numbers": lambda length: " ".join(map(str, range(10**6, 10**6 + length // 8))),
    "huge exponents": repeated("1e999999 1e-999999 km "),
    "one long exponent": repeated("9", before="ANSWER: 1e"),
    "number words": repeated("nine hundred thousand "),
    "myriads": repeated("9억9천9백만"),
    "one word": repeated("a"),
    "spaces": repeated(" ", before="ANSWER: 4", after="2"),
    "line breaks": repeated("\n", before="ANSWER: 4", after="2"),
    "markers": repeated("ANSWER: "),
    "emphasis": repeated("*", before="ANSWER: "),
    "dollars": repeated("$a"),
    "brackets": repeated("(", after="42"),
    "nested objects": lambda length: '{"a":' * (length // 6) + "1" + "}" * (length // 6),
    "nested lists": lambda length: '{"answer":' + "[" * (length // 2) + "]" * (length // 2) + "}",
    "repeated keys": repeated('"answer": 41, ', before="{", after='"answer": 42}'),
    "open strings": repeated("{'a:\""),
    "nested boxes": lambda length: "\\boxed{" * (length // 8) + "42" + "}" * (length // 8),
    "many boxes": repeated("\\boxed{41} "),
    "open tags": repeated("<think><answer>"),
    "combining marks": repeated("\u0301", before="e"),
}


STEPS = [
    "Step {n}: the depot receives {a} crates on Monday and {b} on Tuesday, so it holds {a} + {b} = {sum}.",
    "Each of the {a} pallets carries {b} boxes, which gives \\( {a} \\times {b} = {product} \\) boxes.",
    "**Check the costs.** At ${a} a load, {b} loads come to ${product:,}, which is within the budget.",
    "Next we need to know how much of the stock stays in the yard, since the question asks only for that.",
    "- About {n}% of the {a} returns are damaged, and we leave those out of the count.",
]
MARKER = "ANSWER: {}"
CONCLUSIONS = [
    "Therefore, the depot has {} crates left.",
    "So in total **{}** crates stay in the yard.",
    "The depot has {} crates left at the end of the week.",
]
NO_CONCLUSION = "We get {} or thereabouts."
IN_WORDS = [
    "So the depot is in {}.",
    "The vans are kept somewhere near {}, we are told, but it is a large town.",
]


def _place(number: int) -> str:
    return "Hal" + "".join("bdegkmnoru"[int(digit)] for digit in str(number))


def worked_solutions(
    length: int, ending: str, items: int, in_words: bool = False
) -> list[tuple[Item, list[str]]]:
    draw, work = Random(1), []
    for number in range(items):
        key, replies = draw.randrange(100, 10_000), []
        for _ in range(10):
            reply = ""
            while len(reply) < length:
                n, a, b = draw.randrange(1, 30), draw.randrange(2, 900), draw.randrange(2, 90)
                reply += draw.choice(STEPS).format(n=n, a=a, b=b, sum=a + b, product=a * b) + "\n"
            answer = key + (draw.random() < 0.3) * draw.randrange(1, 90)
            replies.append(reply + ending.format(_place(answer) if in_words else answer))
        question = f"Depot {number} ships 12 loads a day. How many crates has it left at the end of the week?"
        if in_words:
            question = f"Where is depot {number}?"
        reference = _place(key) if in_words else str(key)
        work.append((Item(id=str(number), question=question, reference=reference), replies))
    return work


def sort(scorer: ItemScorer, reply: str) -> None:
    (row,) = scorer.sort(reply)
    if row.rule == "scorer-error":
        sys.exit(row.explanation)


def microseconds_a_reply(work: list[tuple[Item, list[str]]]) -> float:
    grid, started = Grid(), time.process_time()
    for item, replies in work:
        scorer = ItemScorer(grid, item)
        for reply in replies:
            sort(scorer, reply)
    return 1e6 * (time.process_time() - started) / sum(len(replies) for _, replies in work)


def compare_endings() -> None:
    """Print what a reply costs with each ending, and as a multiple of one with a marker."""
    for length, in_words in product((2_000, 10_000), (False, True)):
        endings = IN_WORDS if in_words else [*CONCLUSIONS, NO_CONCLUSION]
        works = {ending: worked_solutions(length, ending, 30, in_words) for ending in (MARKER, *endings)}
        # In turns, so that a busy spell of the machine slows each of them alike.
        rounds = [{ending: microseconds_a_reply(work) for ending, work in works.items()} for _ in range(5)]
        costs = {ending: min(each[ending] for each in rounds) for ending in works}
        for ending, cost in costs.items():
            print(
                f"{length:6} characters, {ending[:52]:54}{cost:7.0f} µs  x{cost / costs[MARKER]:.1f}",
                flush=True,
            )


def seconds(scorer: ItemScorer, reply: str) -> float:
    started = time.process_time()
    sort(scorer, reply)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--longest", type=int, default=1_000_000, help="characters")
    parser.add_argument("--only", choices=REPLIES, metavar="NAME", help="one of the replies")
    parser.add_argument("--markers", action="store_true", help="only the first part")
    options = parser.parse_args()
    if not options.only:
        compare_endings()
    if options.markers:
        return
    scorers = {
        kind: ItemScorer(
            Grid(fields={"answer": FieldSpec(type=kind)}),
            Item(
                id="long",
                question="What did the van carry?",
                context="KT-204 took 42 on 2020-03-04.",
                reference=key,
            ),
        )
        for kind, key in KEYS.items()
    }
    worst = 0.0
    for name in [options.only] if options.only else REPLIES:
        short, long = REPLIES[name](options.longest // 10), REPLIES[name](options.longest)
        times = {kind: (seconds(scorer, short), seconds(scorer, long)) for kind, scorer in scorers.items()}
        growth = max(after / max(before, _TOO_QUICK_TO_TELL) for before, after in times.values())
        slowest = max(times, key=lambda kind: times[kind][1])
        print(f"{name:22} grows x{growth:<5.1f} slowest as {slowest}: {times[slowest][1]:.2f} s", flush=True)
        worst = max(worst, growth)
    sys.exit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main()
