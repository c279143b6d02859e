"""Reads that cover many games: selections, series, statistics and boards."""
