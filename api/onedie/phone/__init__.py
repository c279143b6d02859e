"""The pages, and the private routes that their scripts use. Neither is part of the API."""

from onedie.phone import (
    assets,
    board_pages,
    group_pages,
    import_pages,
    mend_pages,
    next_pages,
    offline_pages,
    play_pages,
    script_routes,
    seat_pages,
    setup_pages,
    share_pages,
    start_pages,
)

ROUTES = [
    *script_routes.routes,
    *offline_pages.routes,
    *play_pages.routes,
    *start_pages.routes,
    *setup_pages.routes,
    *import_pages.routes,
    *next_pages.routes,
    *mend_pages.routes,
    *seat_pages.routes,
    *share_pages.routes,
    *group_pages.routes,
    *board_pages.routes,
    assets.ROUTE,
]
