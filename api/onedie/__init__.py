"""The onedie scoring service.

The public interface is the REST API, the `onedie` command, the `ONEDIE_*` settings, `onedie.local`
and `onedie.testing`. All other modules are private, and may change in any release. The
distribution onedie-slim has only `onedie.local`.
"""

__version__ = "2.1.0"
