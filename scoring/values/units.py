"""This module reads and converts units of measure. An unknown unit is a label that equals only itself."""

import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from scoring.text.locales import unit_names, word_set
from scoring.text.words import same_noun
from scoring.values.number import BOUNDED


class Unit(NamedTuple):
    """A unit has a dimension, such as length per time, and a size in that dimension's base unit."""

    dimension: tuple[tuple[str, int], ...]
    size: Fraction
    zero: Fraction = Fraction(0)
    """Where the scale starts, for temperatures."""


# dimension: {CLDR unit: (size in the dimension's base unit, symbols)}. CLDR gives the spelled-out names.
_UNITS = {
    "length": {
        "length-meter": ("1", "m metre metres"),
        "length-kilometer": ("1000", "kilometre kilometres kms"),
        "length-centimeter": ("0.01", "centimetre centimetres"),
        "length-millimeter": ("0.001", "millimetre millimetres"),
        "length-micrometer": ("1e-6", "micron microns"),
        "length-nanometer": ("1e-9", ""),
        "length-angstrom": ("1e-10", "Å angstrom angstroms"),
        "length-inch": ("0.0254", "in"),
        "length-foot": ("0.3048", "ft"),
        "length-yard": ("0.9144", "yd"),
        "length-mile": ("1609.344", "mi"),
    },
    "length length": {"area-hectare": ("10000", "ha"), "area-acre": ("4046.8564224", "")},
    "length length length": {
        "volume-liter": ("0.001", "l L litre litres"),
        "volume-milliliter": ("1e-6", "cc"),
        "volume-gallon": ("0.003785411784", "gal"),
    },
    "mass": {
        "mass-gram": ("1", "g gm"),
        "mass-kilogram": ("1000", "kgs kilo kilos"),
        "mass-milligram": ("0.001", ""),
        "mass-tonne": ("1e6", "t tonne tonnes"),
        "mass-pound": ("453.59237", "lb lbs"),
        "mass-ounce": ("28.349523125", "oz"),
    },
    "time": {
        "duration-second": ("1", "s sec secs"),
        "duration-millisecond": ("0.001", ""),
        "duration-minute": ("60", "min mins"),
        "duration-hour": ("3600", "h hr hrs"),
        "duration-day": ("86400", ""),
        "duration-week": ("604800", "wk"),
    },
    "calendar": {"duration-month": ("1", ""), "duration-year": ("12", "yr yrs")},
    "length /time": {"speed-mile-per-hour": ("0.44704", "mph"), "speed-kilometer-per-hour": ("5/18", "kph")},
    "energy": {
        "energy-joule": ("1", "J"),
        "energy-kilojoule": ("1000", ""),
        "energy-calorie": ("4.184", "cal"),
        "energy-kilowatt-hour": ("3600000", "kWh"),
        "energy-watt-hour": ("3600", "Wh"),
        "energy-electronvolt": ("1.602176634e-19", "eV"),
    },
    "energy /time": {"power-watt": ("1", "W"), "power-kilowatt": ("1000", "")},
    "pressure": {
        "pressure-pascal": ("1", "Pa"),
        "pressure-bar": ("1e5", "bar"),
        "pressure-atmosphere": ("101325", "atm"),
        "pressure-torr": ("101325/760", "torr mmHg"),
    },
    "/time": {"frequency-hertz": ("1", "Hz")},
    "force": {"force-newton": ("1", "N")},
    "voltage": {"electric-volt": ("1", "V")},
    "current": {"electric-ampere": ("1", "A amp amps")},
    "resistance": {"electric-ohm": ("1", "Ω")},
    "substance": {"concentr-mole": ("1", "mol")},
    "molarity": {"concentr-molar": ("1", "M")},
    "angle": {"angle-degree": ("1", "° deg")},
    "data": {
        "digital-byte": ("1", "B"),
        "digital-megabyte": ("1e6", ""),
        "digital-gigabyte": ("1e9", ""),
        "digital-bit": ("1/8", ""),
    },
    "money": {"currency-cent": ("1", "cent cents ¢ p pence centimes paise")},
}
_TEMPERATURES = {
    ("K", "kelvin", "kelvins", "°K"): ("1", "0"),
    ("°C", "℃", "celsius", "degrees celsius", "degrees c"): ("1", "273.15"),
    ("°F", "℉", "fahrenheit", "degrees fahrenheit", "degrees f"): ("5/9", "45967/180"),
}
_PREFIXES = dict(zip("pnμumckMGT", (-12, -9, -6, -6, -3, -2, 3, 6, 9, 12), strict=True))
_TAKE_PREFIXES = word_set("m g s l L J cal Wh eV W Pa Hz N V A Ω mol M B")
_SUPERSCRIPTS = str.maketrans("¹²³⁴⁻", "1234-")
_POWER_WORDS = {"square": 2, "sq": 2, "cubic": 3}
_FACTOR = re.compile(
    r" ?(?P<per>/|\bper\b)? ?(?:(?P<word>square|sq|cubic)\.? )?(?P<name>(?:[^\W\d]|[°¢])+)\^?(?P<power>-?\d)?"
)


def _dimension(powers: Counter[str]) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((name, power) for name, power in powers.items() if power))


@cache
def _known_units(locale: str | None) -> dict[str, Unit]:
    known: dict[str, Unit] = {}
    for written, members in _UNITS.items():
        powers: Counter[str] = Counter()
        for name in written.split():
            powers[name.lstrip("/")] += -1 if name.startswith("/") else 1
        for cldr_unit, (size, symbols) in members.items():
            names = (*unit_names(locale, cldr_unit), *unit_names("en", cldr_unit), *symbols.split())
            known |= dict.fromkeys(names, Unit(_dimension(powers), Fraction(size)))
    for symbol in sorted(_TAKE_PREFIXES):
        for prefix, power in _PREFIXES.items():
            unit = known[symbol]
            known.setdefault(prefix + symbol, unit._replace(size=unit.size * Fraction(10) ** power))
    for names, (size, zero) in _TEMPERATURES.items():
        known |= dict.fromkeys(names, Unit((("temperature", 1),), Fraction(size), Fraction(zero)))
    return known


def simple_unit(name: str, locale: str | None) -> Unit | None:
    """Return the unit with this name or symbol, such as `km` or `miles`, or None if it is unknown."""
    known = _known_units(locale)
    # The case of a symbol matters (mW, MW), and that of a name does not.
    return known.get(name) or (
        known.get(name.lower()) if len(name) > 2 or name.lower() in ("km", "kg", "cm") else None
    )


@lru_cache(maxsize=4096)
def read_unit(text: str, locale: str | None) -> Unit | None:
    """Return a unit such as `km`, `miles per hour` or `J mol^-1`, or None if any part is unknown."""
    if simple := simple_unit(text.replace("° ", "°"), locale):
        return simple
    powers: Counter[str] = Counter()
    size, sign = Fraction(1), 1
    for factor in _FACTOR.finditer(text.translate(_SUPERSCRIPTS)):
        unit = simple_unit(factor["name"], locale)
        if unit is None:
            return None
        sign = -1 if factor["per"] else sign
        power = sign * int(factor["power"] or _POWER_WORDS.get(factor["word"], 1))
        size *= unit.size**power
        powers.update({name: count * power for name, count in unit.dimension})
    return Unit(_dimension(powers), size) if powers else None


def convert(value: Decimal, source: Unit, target: Unit) -> Decimal:
    """Return a value in the `source` unit as one in the `target` unit, of the same dimension."""
    factor, offset = source.size / target.size, (source.zero - target.zero) / target.size
    scaled = BOUNDED.multiply(value, factor.numerator * offset.denominator)
    shifted = BOUNDED.add(scaled, offset.numerator * factor.denominator)
    return BOUNDED.divide(shifted, factor.denominator * offset.denominator)


def same_label(first: str, second: str) -> bool:
    """Return whether two unknown units differ only by case, spacing or a plural."""
    if len(first) == len(second) == 2 and first[0] == second[0]:
        return first == second  # Mb is not MB.
    bare = (label.lower().translate(_SUPERSCRIPTS).replace("^", "") for label in (first, second))
    return same_noun(*("".join(label.split()) for label in bare))
