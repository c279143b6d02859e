"""Rolls in as people write them, and the sheet out for a spreadsheet."""

from onedie.formats.reader import MAX_BYTES, read_rolls
from onedie.formats.sheet_csv import sheet_csv
from onedie.formats.vocabulary import WrittenRoll

__all__ = ["MAX_BYTES", "WrittenRoll", "read_rolls", "sheet_csv"]
