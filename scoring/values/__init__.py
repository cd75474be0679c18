"""Reading text as typed values. Every scanner takes time linear in the length of the text."""

from scoring.values.dates import DateMention, Day, scan_dates
from scoring.values.number import Form, Number
from scoring.values.number_reader import scan_numbers

__all__ = ["DateMention", "Day", "Form", "Number", "scan_dates", "scan_numbers"]
