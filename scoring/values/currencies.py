"""This module lists currency signs, codes and names."""

from functools import cache

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies

from scoring.text.locales import cldr
from scoring.text.words import singular
from scoring.values.number import Currency

# Names that several currencies share, with the one meant when the locale has none of them.
_FAMILIES = {
    "dollar": "USD",
    "euro": "EUR",
    "pound": "GBP",
    "yen": "JPY",
    "yuan": "CNY",
    "rupee": "INR",
    "won": "KRW",
    "franc": "CHF",
    "peso": "MXN",
    "ringgit": "MYR",
    "ruble": "RUB",
    "baht": "THB",
    "rand": "ZAR",
    "krona": "SEK",
    "dirham": "AED",
}
# Signs and short names that CLDR has only under another locale, or not at all.
_SHARED_SIGNS = {
    **dict.fromkeys(["$", "달러", "ドル"], ("dollar", "peso")),
    **dict.fromkeys(["Rs", "Rs."], ("rupee",)),
    "¥": ("yen", "yuan"),
    "Fr.": ("franc",),
}
_OWN_SIGNS = {
    "USD": ["US$", "U.S.$", "美元"],
    "EUR": ["유로", "ユーロ", "欧元"],
    "JPY": ["円", "엔", "日元"],
    "KRW": ["원", "ウォン", "韩元"],
    "CNY": ["元", "위안", "RMB"],
    "CAD": ["C$"],
    "AUD": ["AU$"],
    "SGD": ["S$"],
    "MYR": ["RM"],
    "IDR": ["Rp"],
    "RUB": ["₽"],
    "TRY": ["₺"],
    "THB": ["฿"],
    "PLN": ["zł"],
}
# Codes that are also English words, as in "TOP 10".
_WORDLIKE_CODES = frozenset(["ALL", "TOP", "CUP", "SOS", "MOP", "GEL", "BOB"])


def _only(code: str) -> Currency:
    return Currency(code, frozenset([code]))


@cache
def _codes_in_use() -> frozenset[str]:
    periods = (period for territory in get_global("territory_currencies").values() for period in territory)
    return frozenset(code for code, _, ended, tender in periods if tender and not ended) - _WORDLIKE_CODES


def _home_currency(locale: str | None) -> str | None:
    territory = cldr(locale).territory
    return next(iter(get_territory_currencies(territory)), None) if territory else None


def _shared(families: tuple[str, ...], locale: str | None) -> Currency:
    names = cldr("en").currencies
    codes = frozenset(code for code in _codes_in_use() if names.get(code, "").lower().endswith(families))
    home = _home_currency(locale)
    return Currency(home if home in codes else _FAMILIES[families[0]], codes)


@cache
def currency_signs(locale: str | None) -> dict[str, Currency]:
    """Return the currency of each sign or code that may stand beside an amount. Case matters."""
    signs = {code: _only(code) for code in _codes_in_use()}
    for symbols in (cldr("en").currency_symbols, cldr(locale).currency_symbols):
        signs |= {sign: _only(code) for code, sign in symbols.items() if sign and code in _codes_in_use()}
    signs |= {sign: _only(code) for code, own in _OWN_SIGNS.items() for sign in own}
    return signs | {sign: _shared(families, locale) for sign, families in _SHARED_SIGNS.items()}


@cache
def currency_names(locale: str | None) -> dict[str, Currency]:
    """Return the currency of each lower-case name that may follow an amount, such as `euros`."""
    names = {}
    for code in sorted(
        {*_FAMILIES.values(), "CAD", "AUD", "NZD", "SGD", "HKD", _home_currency(locale) or "USD"}
    ):
        names[code.lower()] = _only(code)
        for language in ("en", locale or "en"):
            for count in (1, 2, 5):
                names[get_currency_name(code, count, language).lower()] = _only(code)
    for family in _FAMILIES:
        names[family] = names[family + "s"] = _shared((family,), locale)
    return names


def names_money(word: str) -> bool:
    """Return whether the word is the name of any currency in use, as "zlotys" is."""
    return singular(word.lower()) in _currency_nouns()


@cache
def _currency_nouns() -> frozenset[str]:
    names = cldr("en").currencies
    return frozenset(singular(names[code].split()[-1].lower()) for code in _codes_in_use() if code in names)
