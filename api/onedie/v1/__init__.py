"""The REST API. Its routes convert between HTTP and the functions that do the work."""

from onedie.v1 import (
    game_routes,
    group_routes,
    key_routes,
    player_routes,
    roll_routes,
    scoring_routes,
    selection_routes,
    view_routes,
)

ROUTES = [
    *scoring_routes.routes,
    *game_routes.routes,
    *key_routes.routes,
    *roll_routes.routes,
    *view_routes.routes,
    *group_routes.routes,
    *player_routes.routes,
    *selection_routes.routes,
]
