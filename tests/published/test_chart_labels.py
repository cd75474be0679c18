import re

from tests.support import NO_CONTROLS

FAMILY = "accounts/forest/models/birch-"
NAMES = [f"{FAMILY}{size}-instruct-turbo-2031-{day}" for size in ("8b", "70b") for day in ("0401", "0901")]


def test_long_names_that_begin_or_end_alike_stay_apart_in_a_chart(bench):
    names = [*NAMES, f"{FAMILY}vision-instruct-turbo-2031-0401", "ash"]
    bench.add(
        {name: [{"reply": "7", "cost_usd": 0.1 + n}] for n, name in enumerate(names)}, ["7"], NO_CONTROLS
    )
    page = (bench.desk.publish() / "index.html").read_text()
    labels = re.findall(r"</circle>\s*<text[^>]*>([^<]*)", page)
    assert len(set(labels)) == len(names) and max(map(len, labels)) <= 24
    for label, telling in zip(
        labels, ("8b .*0401", "8b .*0901", "70b .*0401", "70b .*0901", "vision", "ash"), strict=True
    ):
        assert re.search(telling.replace(" ", ""), label)
