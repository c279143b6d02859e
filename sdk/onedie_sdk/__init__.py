"""A client for the onedie scoring service."""

from onedie_sdk import inputs, models
from onedie_sdk._base import LastResponse
from onedie_sdk._client import AsyncClient, Client
from onedie_sdk._errors import (
    ApiError,
    AuthenticationError,
    ConflictError,
    ConnectionFailed,
    InvalidRequestError,
    NotFoundError,
    OnedieError,
    PermissionDeniedError,
    RateLimitError,
    ServerError,
    UnexpectedReply,
)
from onedie_sdk._methods import AsyncGameHandle, GameHandle
from onedie_sdk._paging import AsyncPage, Page
from onedie_sdk._version import __version__

__all__ = [
    "ApiError",
    "AsyncClient",
    "AsyncGameHandle",
    "AsyncPage",
    "AuthenticationError",
    "Client",
    "ConflictError",
    "ConnectionFailed",
    "GameHandle",
    "InvalidRequestError",
    "LastResponse",
    "NotFoundError",
    "OnedieError",
    "Page",
    "PermissionDeniedError",
    "RateLimitError",
    "ServerError",
    "UnexpectedReply",
    "__version__",
    "inputs",
    "models",
]
