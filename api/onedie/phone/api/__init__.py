"""The routes that the pages' scripts call, and the state that they get."""
