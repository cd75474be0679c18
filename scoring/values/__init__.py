"""This package reads numbers, dates, times, units and formulas, as people and models write them."""
