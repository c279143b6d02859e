"""Prepares data for the templates: the board, charts, odds, periods and QR codes."""
