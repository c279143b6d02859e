"""The REST API. Each route translates between HTTP and one action, and nothing more."""

from onedie.v1 import game_routes, roll_routes, scoring_routes, view_routes

_ROUTERS = (roll_routes.router, scoring_routes.router, game_routes.router, view_routes.router)

# Routes are tried in order, so the first of each module, which is its busiest, goes to the front.
ROUTES = [
    *(router.routes[0] for router in _ROUTERS),
    *(route for router in _ROUTERS for route in router.routes[1:]),
]
