"""The private JSON API that the pages' scripts call."""
