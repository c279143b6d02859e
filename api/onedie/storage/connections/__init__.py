"""Connections to SQLite and PostgreSQL, the threads that read, and errors for an outage."""
