"""The pages, and the private routes that their script uses. Neither is part of the API."""

from onedie.phone import assets, mend_pages, play_pages, share_pages, start_pages

ROUTES = [
    *play_pages.router.routes,
    *start_pages.router.routes,
    *mend_pages.router.routes,
    *share_pages.router.routes,
    *assets.router.routes,
]
