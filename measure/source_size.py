"""Time to sort a reply as its source grows, and to find the evidence for each card after its first.

    python measure/source_size.py [KILOBYTES...]

Time a kilobyte stays level where the work is linear.
The invented source has five figures a kilobyte (a dense table has far more), and the reply states as many:
a quarter each as written, rounded, derived and invented.
"""

import argparse
from collections.abc import Callable, Iterator
from random import Random
from time import process_time

from scoring import Grid, Item
from scoring.fidelity.scorer import FigureScorer
from scoring.fidelity.style import style_faults

FIGURES_A_KILOBYTE = 5
TRIALS = 3
FILLER = "The board reviewed the plan and found that demand had held up in every region. "
GRID = Grid(kind="fidelity", locale="en_US")

Pair = tuple[int, int]


def prose(now: int, before: int) -> str:
    return f"Sales were ${now:,}, against ${before:,} a year earlier. {FILLER * 5}"[:398] + ".\n"


def one_line(now: int, before: int) -> str:
    return prose(now, before).replace(".", ",").replace("\n", " ")


def dense_table(now: int, before: int) -> str:
    rows = (f"Sales of goods  ${now + 7 * row:,}  ${before + 11 * row:,}\n" for row in range(12))
    return "".join(rows)[:399] + "\n"


def claims(pairs: list[Pair], draw: Random) -> Iterator[str]:
    for now, before in pairs[::2]:
        yield f"Sales were ${now:,}, or ${now / 1e6:.2f} million, up ${now - before:,}."
        yield f"Orders were ${draw.randrange(10**8, 10**9):,}."


def least_time(work: Callable[[], object]) -> float:
    """Processor time, so that a busy machine does not show."""
    times = []
    for _ in range(TRIALS):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def measure(shape: Callable[[int, int], str], kilobytes: int) -> None:
    draw = Random(1)
    earlier = [draw.randrange(10**6, 8 * 10**6) for _ in range(kilobytes * FIGURES_A_KILOBYTE // 2)]
    pairs = [(before + draw.randrange(10**5, 10**6), before) for before in earlier]
    item = Item(id="long", context="".join(shape(*pair) for pair in pairs))
    reply = " ".join(claims(pairs, draw))
    sorting = least_time(lambda: (FigureScorer(GRID, item).sort(reply), style_faults(GRID, reply)))
    scorer = FigureScorer(GRID, item)
    figures = scorer.sort(reply)
    card = least_time(lambda: scorer.evidence(reply, figures[-1].start or 0, figures[-1].end or 0))
    print(
        f"{shape.__name__:12}{len(item.context or '') / 1000:8.0f}{scorer.targets:10}{len(figures):10}"
        f"{sorting:9.2f}{1000 * sorting / kilobytes:10.2f}{card:9.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kilobytes", type=int, nargs="*", default=[25, 50, 100, 200, 400])
    sizes = parser.parse_args().kilobytes
    print(f"{'source':12}{'kB':>8}{'figures':>10}{'in reply':>10}{'sort s':>9}{'ms a kB':>10}{'card s':>9}")
    for shape in (prose, one_line, dense_table):
        for kilobytes in sizes:
            measure(shape, kilobytes)


if __name__ == "__main__":
    main()
