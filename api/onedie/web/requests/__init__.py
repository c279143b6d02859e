"""Helpers for reading a request's body and language."""
