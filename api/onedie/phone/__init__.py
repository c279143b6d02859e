"""The web pages, and the private API that their scripts call. Neither is part of the REST API."""

from onedie.phone.api import routes as script
from onedie.phone.api import starting
from onedie.phone.http import assets
from onedie.phone.pages import (
    board,
    edits,
    groups,
    importing,
    offline,
    people,
    play,
    seats,
    setup,
    share,
    start,
)

# `offline` must come before `play`, whose /play/{id} would also match /play/local-….
_MODULES = (
    script,
    starting,
    offline,
    play,
    start,
    setup,
    importing,
    edits,
    seats,
    share,
    groups,
    people,
    board,
)
ROUTES = [*(route for module in _MODULES for route in module.routes), assets.ROUTE]
