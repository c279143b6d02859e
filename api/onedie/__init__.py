"""The onedie server.

Its public faces are the REST API, the `onedie` command, the `ONEDIE_*` settings, `onedie.local` and
`onedie.testing`. Its other modules are private and may change in any release.
"""

__version__ = "2.0.0"
