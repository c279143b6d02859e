"""Decides who is who in a series, counts their wins, and renames or forgets them."""
