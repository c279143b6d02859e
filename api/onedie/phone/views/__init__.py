"""Figures made ready for a template: charts, odds and QR codes."""
