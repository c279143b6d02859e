"""HTTP written by hand, as a client that is not ours might write it."""

import http.client
import json
import socket
from urllib.parse import urlsplit


def connect(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)


def head(method, path, *headers):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: x", *headers, "", ""]).encode()


def read_reply(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read() or "null")


def read_to_the_end(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))
