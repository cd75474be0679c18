"""Amounts of money: numbers that are compared to the cent."""

from scoring.answers.types.number import NumberComparer
from scoring.grid import FieldType


class AmountComparer(NumberComparer):
    type = FieldType.AMOUNT
