from decimal import Decimal

import pytest

from review_app.errors import BadInput
from review_app.store.settings import grid_text, read_grid

GRID = 'question = "Café bills?"\nguidelines = """One\nTwo"""\n[fields.total]\ntolerance = 0.10\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_grid_saved_on_any_system_is_the_same(files, encoding, line_end):
    path = files.write("grid.toml", GRID.replace("\n", line_end).encode(encoding))
    assert grid_text(path) == GRID
    assert read_grid(path).fields["total"].tolerance == Decimal("0.10")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('lcoale = "fr_FR"', "unknown key 'lcoale'. Did you mean 'locale'?"),
        ("[fields.total]\nWieght = 2", "unknown key 'fields.total.Wieght'. Did you mean 'weight'?"),
        ("[review]\nsed = 2", "Did you mean 'seed'?"),
        ("[tasks.sums]\nxyz = 2", "The keys here are gate"),
        ("control_rate = 0.2", "It belongs under [review]"),
        ('[review]\nkind = "answers"', "It belongs at the top"),
        ('[fields.total]\ntype = "Amout"', "Did you mean 'amount'?"),
        ("[fields.total]\nweight = 5", "fields.total.weight is 5, but it should be less than or equal to 3"),
        ('[fields]\ntotal = "amount"', "write [fields.total]"),
        ('locale = "elvish"', "'elvish' is not a locale"),
        ("question = “Why?”", "straight quotes"),
        ("[review]\ncontrol_rate = 0,2\n", "decimals with a point"),
        ("kind = answers", "Put text in quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_what_to_write(files, text, message):
    with pytest.raises(BadInput, match=r"grid\.toml") as refused:
        read_grid(files.write("grid.toml", text))
    assert message in str(refused.value)
