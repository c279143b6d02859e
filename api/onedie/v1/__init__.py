"""The REST API. Each route translates between HTTP and one action, and nothing more."""

from onedie.v1 import game_routes, play_routes, roll_routes, view_routes

# Routes are tried in order, so the busiest come first.
ROUTES = [
    *roll_routes.router.routes,
    *play_routes.router.routes,
    *game_routes.router.routes,
    *view_routes.router.routes,
]
