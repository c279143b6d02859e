"""Reads rolls from text, tables and workbooks, and writes a score sheet as CSV."""

from onedie.formats.reader import read, read_rolls
from onedie.formats.records import MAX_BYTES, Reading, WrittenRoll
from onedie.formats.sheet_csv import sheet_csv

__all__ = ["MAX_BYTES", "Reading", "WrittenRoll", "read", "read_rolls", "sheet_csv"]
