"""Notifies watchers when games change, whichever server process changed them."""
