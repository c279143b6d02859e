"""Helpers for building responses: statuses, links, downloads and event streams."""
