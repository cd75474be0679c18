"""A value reads back equal however it is written, another value never passes, and no text raises."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal, get_territory_currencies
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import FieldSpec, FieldType, Grid, Item, ItemScorer, Outcome

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

LOCALES = st.sampled_from(
    [
        *("en_US", "en_GB", "en_IN", "en_ZA", "fr_FR", "fr_CH", "de_DE", "de_CH", "de_AT", "es_ES", "es_MX"),
        *("it_IT", "pt_BR", "nl_NL", "sv_SE", "pl_PL", "ru_RU", "tr_TR", "hi_IN", "ja_JP", "ko_KR", "zh_CN"),
    ]
)
DRESSES = st.sampled_from(
    [
        "{}",
        "ANSWER: {}",
        "Some working.\n**Final answer:** {}.",
        "<think>ANSWER: 3</think><answer>{}</answer>",
        'Here it is:\n```json\n{{"answer": "{}"}}\n```',
    ]
)
CENTS = st.integers(-(10**13), 10**13)
DAYS = st.dates(date(1950, 1, 1), date(2049, 12, 31))
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
SMALL_WORDS = [*SMALL.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def outcome(key, reply, kind, locale=None):
    grid = Grid(locale=locale, fields={"answer": FieldSpec(type=kind)})
    (row,) = ItemScorer(grid, Item(id="1", reference=str(key))).sort(reply)
    return row.outcome


def passes_only_as(key, other, reply, kind, locale=None):
    assert outcome(key, reply, kind, locale) is Outcome.CORRECT
    assert outcome(other, reply, kind, locale) is not Outcome.CORRECT


def in_words(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{in_words(count)} {name}" + (f" {in_words(rest)}" if rest else "")
    if number < 20:
        return SMALL_WORDS[number]
    return TENS[number // 10] + (f"-{SMALL_WORDS[number % 10]}" if number % 10 else "")


def in_groups(number, units, gap):
    parts = []
    for size, name in units:
        count, number = divmod(number, size)
        parts += [f"{count}{name}"] * bool(count)
    return gap.join(parts)


WHOLE_FORMS = {
    "words": (in_words, None),
    "full width": (lambda number: f"{number:,}".translate(FULL_WIDTH), "ja_JP"),
    "scientific": (lambda number: f"{Decimal(number):e}", None),
    "power of ten": (lambda number: f"{Decimal(number):e}".replace("e+", " × 10^"), None),
    "LaTeX": (lambda number: "$" + f"{number:,}".replace(",", "{,}") + "$", "en_US"),
    "millions": (lambda number: f"{Decimal(number).scaleb(-6):f} million", "en_US"),
    "fraction": (lambda number: f"{number * 7}/7", None),
    "percent": (lambda number: f"{number * 100}%", None),
    "Korean": (lambda number: in_groups(number, ((10**8, "억"), (10**4, "만"), (1, "")), " "), "ko_KR"),
    "Japanese": (lambda number: in_groups(number, ((10**8, "億"), (10**4, "万"), (1, "")), ""), "ja_JP"),
    "lakh and crore": (
        lambda number: in_groups(
            number, ((10**7, " crore"), (10**5, " lakh"), (1000, " thousand"), (1, "")), " "
        ),
        "en_IN",
    ),
}


@seeded
@given(CENTS, st.integers(0, 4), st.integers(1, 10**6), LOCALES, DRESSES)
def test_a_number_in_any_locale(digits, places, gap, locale, dress):
    value, other = Decimal(digits).scaleb(-places), Decimal(digits + gap).scaleb(-places)
    written = format_decimal(value, locale=locale, decimal_quantization=False)
    passes_only_as(value, other, dress.format(written), FieldType.NUMBER, locale)


@seeded
@given(CENTS, st.sampled_from([1, -1, 100]), st.sampled_from(["standard", "accounting"]), LOCALES, DRESSES)
def test_an_amount_in_any_locale(cents, gap, style, locale, dress):
    value, other = Decimal(cents).scaleb(-2), Decimal(cents + gap).scaleb(-2)
    currency = get_territory_currencies(locale[-2:])[0]
    written = format_currency(value, currency, locale=locale, format_type=style, currency_digits=False)
    passes_only_as(value, other, dress.format(written), FieldType.AMOUNT, locale)


@pytest.mark.parametrize("form", WHOLE_FORMS)
@settings(seeded, max_examples=60)
@given(st.integers(1, 10**9 - 1), st.sampled_from([1, 10, 1000, 10**4]), DRESSES)
def test_a_whole_number_in_any_form(form, number, gap, dress):
    write, locale = WHOLE_FORMS[form]
    passes_only_as(number, number + gap, dress.format(write(number)), FieldType.NUMBER, locale)


@seeded
@given(CENTS.filter(bool), st.sampled_from(["-{}", "−{}", "–{}", "－{}", "({})", "minus {}"]), DRESSES)
def test_the_sign_is_never_lost(cents, negative, dress):
    value = abs(Decimal(cents).scaleb(-2))
    passes_only_as(-value, value, dress.format(negative.format(f"{value:,}")), FieldType.AMOUNT, "en_US")


@seeded
@given(DAYS, st.integers(1, 800), st.sampled_from(["short", "medium", "long", "full"]), LOCALES, DRESSES)
def test_a_date_in_any_locale(day, gap, style, locale, dress):
    reply = dress.format(format_date(day, style, locale))
    passes_only_as(day, day + timedelta(gap), reply, FieldType.DATE, locale)


@seeded
@given(
    st.builds("{}{:04}".format, st.sampled_from(["KT", "ZQ", "INV"]), st.integers(0, 10**10)),
    st.integers(1, 5),
    DRESSES,
)
def test_an_identifier_keeps_its_zeros_but_not_its_spaces_or_case(code, cut, dress):
    reply = dress.format(f"{code[:cut]} {code[cut:]}".lower())
    passes_only_as(code, f"{code[:2]}0{code[2:]}", reply, FieldType.IDENTIFIER)


PIECES = [
    *("ANSWER:", "A: ", "\\boxed{", "\\frac{", "<think>", "</think>", "<answer>", "</answer>", "####", "```"),
    *('{"answer":', "1e999999", "1e-999999", "0", "7", "42", "1,000", "0.0", "1/0", "10^", "²", "½", "٣"),
    *(
        "만",
        "万",
        "億",
        "천",
        "million",
        "half",
        "one",
        " hundred",
        " out of ",
        " or ",
        " and ",
        "not ",
        " km",
    ),
    *(
        "May ",
        "2020",
        "-03-",
        "年",
        "Tarn",
        " Hollow",
        "yes",
        "null",
        "İ",
        "\u0301",
        "\x00",
        "~~",
        "**",
        "°F",
    ),
    *"{}[]()\"'$€%\\/.,:=-+ \n",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)
KEYS = st.sampled_from(["42", "$1.50", "5 km", "8%", "2020-03-04", "KT-204", "B", "yes", "Tarn Hollow", None])


@settings(seeded, max_examples=800)
@given(TEXTS, KEYS | TEXTS, st.sampled_from(FieldType), st.none() | LOCALES, st.none() | TEXTS, st.booleans())
def test_no_text_makes_the_scorer_fail(reply, key, kind, locale, source, cut_off):
    grid = Grid(locale=locale, fields={"answer": FieldSpec(type=kind)})
    item = Item(id="1", question=source, context=source, reference=key)
    (row,) = ItemScorer(grid, item).sort(reply, cut_off)
    assert row.rule != "scorer-error", row.explanation
    assert row.answer == (reply[row.start : row.end] if row.answer else "")
    assert 0 <= row.likeness <= 1


WORKING = (
    *("6 * 7 = 42.\n", "The answer is 3.\n", "ANSWER: 3\n", "value: 3\n", "not ", "2", "-", "**", "\n", " "),
    *("Request timed out\n", "<think>", "analysis", "\nQuestion 2. How many?\n", "[INST]", "Sorry, no.\n"),
)


@seeded
@given(
    st.lists(st.sampled_from(WORKING), max_size=3).map("".join),
    st.sampled_from(["{}", "ANSWER: {}", "**ANSWER: {}**", "\\boxed{{{}}}", "It is \\boxed{{{}}}.\n"]),
    st.from_regex(r"-?[0-9]{1,4}([.,][0-9]{1,3})?( crates| hours| answers)?", fullmatch=True),
    KEYS,
    st.sampled_from(FieldType),
)
def test_the_quick_way_for_a_numeral_sorts_as_the_usual_way_does(working, ending, numeral, reference, kind):
    reply = working + ending.format(numeral)
    scorer = ItemScorer(Grid(fields={"answer": FieldSpec(type=kind)}), Item(id="1", reference=reference))
    assert scorer.sort(reply) == [steps.result for steps in scorer.explain(reply)]
