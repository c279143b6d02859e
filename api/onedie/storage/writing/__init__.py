"""The writer thread, its shared transaction, and the tables that a write changes."""
