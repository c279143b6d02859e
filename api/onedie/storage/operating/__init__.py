"""The database work behind the operator's commands: backup, restore, copy, purge and lists."""
