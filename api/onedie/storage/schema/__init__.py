"""The tables, the conversion between records and rows, and the migrations."""
