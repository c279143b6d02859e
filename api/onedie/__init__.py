"""The onedie server.

Its public faces are the REST API, the `onedie` command and the `ONEDIE_*` settings. The modules
of this package are private and may change in any release.
"""

__version__ = "1.0.0"
