"""Links for other phones, and their QR codes."""

from typing import NamedTuple

import segno
from markupsafe import Markup

from onedie.phone.http.context import PageContext
from onedie.web.replies import links


class Link(NamedTuple):
    url: str

    @property
    def code(self) -> Markup:
        code = segno.make_qr(self.url, error="m")
        return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


def site_for_others(context: PageContext) -> str:
    """Return the site's URL for links that other phones will open.

    That is the request's own URL. For localhost it is ONEDIE_SHARE_URL or the `--lan` address
    instead, if there is one.
    """
    return links.site_of(context.request) if links.is_local(context.request) else context.site


def is_unreachable(context: PageContext) -> bool:
    return links.is_local(context.request) and site_for_others(context) == context.site
