"""Real proxies on loopback."""

import subprocess
from contextlib import contextmanager

from tests.support.needs import ROOT, program
from tests.support.servers import eventually, free_port, is_listening


@contextmanager
def nginx(folder, location, listening=""):
    port = free_port()
    temporary = (
        f"{k}_temp_path {k};" for k in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off;"
        f" {' '.join(temporary)} server {{ listen 127.0.0.1:{port} {listening}; {location} }} }}"
    )
    command = [program("nginx", "nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]

    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@contextmanager
def caddy(folder, upstream):
    """The project's Caddyfile, with a certificate of Caddy's own. Gives its port and that root."""
    port = free_port()
    own_options = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects"
    (folder / "Caddyfile").write_text(
        f"{{\n{own_options}\ndefault_bind 127.0.0.1\n}}\n{(ROOT / 'Caddyfile').read_text()}"
    )
    settings = {"DOMAIN": f"dice.test:{port}, 127.0.0.1:{port}", "UPSTREAM": upstream}
    places = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command = [program("Caddy", "caddy"), "run"]
    with subprocess.Popen(command, cwd=folder, env=settings | places) as process:
        try:
            eventually(lambda: len(list(folder.glob("caddy/certificates/*/*/*.json"))) == 2)
            yield port, folder / "caddy/pki/authorities/local/root.crt"
        finally:
            process.terminate()
