"""A client for the onedie scoring service."""

from onedie_sdk import inputs, models
from onedie_sdk._client import AsyncClient, Client
from onedie_sdk._errors import ApiError, ConnectionFailed, OnedieError, UnexpectedReply
from onedie_sdk._paging import AsyncPage, Page

__all__ = [
    "ApiError",
    "AsyncClient",
    "AsyncPage",
    "Client",
    "ConnectionFailed",
    "OnedieError",
    "Page",
    "UnexpectedReply",
    "inputs",
    "models",
]
