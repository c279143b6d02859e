"""Real proxies on loopback."""

import socket
import subprocess
from contextlib import contextmanager

from tests.support.needs import program
from tests.support.servers import eventually, free_port


@contextmanager
def nginx(folder, location):
    port = free_port()
    temporary = (
        f"{k}_temp_path {k};" for k in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off;"
        f" {' '.join(temporary)} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    command = [program("nginx", "nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command) as process:
        try:
            eventually(listens)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
