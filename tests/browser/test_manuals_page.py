"""The page in docs/browser.md, as it stands there, from another origin."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support.needs import ROOT
from tests.support.servers import embedded


def test_it_scores_creates_rolls_and_follows(new_phone, sqlite_url, tmp_path):
    page = re.search("```html\n(.*?)```", (ROOT / "docs/browser.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    shutil.copy(ROOT / "sdk/js/onedie.js", tmp_path)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with (
        embedded(sqlite_url, dice=[4]) as url,
        ThreadingHTTPServer(("127.0.0.1", 0), files) as site,
    ):
        (tmp_path / "index.html").write_text(page.replace("http://127.0.0.1:8000", url), "utf-8")
        threading.Thread(target=site.serve_forever, daemon=True).start()
        phone = new_phone(f"http://127.0.0.1:{site.server_port}")
        # The page has no icon.
        phone.expects_failed_requests = True
        phone.open().sees("Åse has 3 points after 3 rolls.")
        phone.tap("Roll")
        phone.sees("Åse has 7 points after 4 rolls.")
        phone.page.close()
        site.shutdown()
