"""The pages, and the private routes that their scripts use. Neither is part of the API."""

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

# `offline` comes before `play`, whose path would take a game that is only on the phone.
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
