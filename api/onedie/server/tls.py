"""Checks the certificate and the private key for HTTPS."""

import ssl
from pathlib import Path
from typing import Any

from onedie.errors import CommandError


def tls_options(cert: Path | None, key: Path | None) -> dict[str, Any]:
    """Return uvicorn's TLS options for these files, or an empty dict if both are None.

    Raises CommandError if they cannot be used.
    """
    if cert is None and key is None:
        return {}
    if cert is None or key is None:
        raise CommandError("HTTPS needs both --cert and --key. Give the other too.")

    def refuse_password() -> str:
        raise CommandError(f"The key {key} has a password. Give one without.")

    try:
        for path in (cert, key):
            path.open("rb").close()
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, refuse_password)
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise CommandError(f"The key {key} is not that of the certificate {cert}.") from None
        raise CommandError(f"{cert} and {key} must be a certificate and its key, as PEM.") from None
    except OSError as error:
        raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return {"ssl_certfile": cert, "ssl_keyfile": key}
