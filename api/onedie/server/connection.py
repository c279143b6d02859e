"""Extends uvicorn's HTTP connection with limits on the time and memory that a client can take."""

import asyncio
import logging
import math
from http import HTTPStatus
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from onedie.errors import HeadersTooLarge, RequestError, RequestTimeout
from onedie.logs import log_sparingly
from onedie.v1.problems import problem_response
from onedie.web.open_files import max_connections

MAX_HEADER_BYTES = 64 * 1024
HEADER_SECONDS = 10.0
# The longest that a request's body may pause. On average it must arrive at BODY_BYTES_A_SECOND.
BODY_SECONDS = 30.0
BODY_BYTES_A_SECOND = 500
# A client that reads nothing of its reply for this long is dropped.
REPLY_SECONDS = 60.0
CHECK_SECONDS = 0.5
# After an error, wait this long before closing. Closing with unread data would reset the
# connection, and the client would never see the error.
_LINGER_SECONDS = 2.0

_log = logging.getLogger("onedie.server")


class Connection(HttpToolsProtocol):
    # For each event loop, the connections that are waiting for their client, longest wait first.
    _awaited_by_loop: ClassVar[WeakKeyDictionary[Any, dict["Connection", None]]] = (
        WeakKeyDictionary()
    )

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _PipelineFlow(transport, self)
        self._awaited = self._awaited_by_loop.setdefault(self.loop, {})
        self._bytes_outside_body = 0
        self._deadline = math.inf
        self._is_in_headers = self._is_in_body = self._is_refused = False
        self._unsent = 0
        self._last_sent_at = self.loop.time()
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check_deadlines)
        if len(self.connections) > max_connections():
            self._make_room()
        self._await_client(HEADER_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._stop_awaiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._is_refused:
            return
        self._unset_keepalive_if_required()
        self._bytes_outside_body += len(data)
        try:
            self._parse(data)
        except httptools.HttpParserError:
            if not self._is_refused:
                log_sparingly(_log, logging.WARNING, "A request was not valid HTTP.")
                self.send_400_response("Invalid HTTP request received.")
        # Count the bytes as they arrive, so that headers or trailers that never end are refused.
        if self._bytes_outside_body > MAX_HEADER_BYTES and not self._is_refused:
            self._refuse_large_headers()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_in_headers = True
        if self not in self._awaited:
            self._await_client(HEADER_SECONDS)

    def on_headers_complete(self) -> None:
        size = len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        if size > MAX_HEADER_BYTES:
            self._refuse_large_headers()
            raise httptools.HttpParserError
        if not self._offers_upgrade():
            self._bytes_outside_body = 0
            self._is_in_headers = False
            self._is_in_body = True
            self._await_client(BODY_SECONDS)
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._bytes_outside_body = 0
        earned = len(body) / BODY_BYTES_A_SECOND
        self._deadline = min(self._deadline + earned, self.loop.time() + BODY_SECONDS)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._offers_upgrade():
            self._bytes_outside_body = 0
            self._is_in_body = False
            if self.cycle.response_complete:
                self._await_client(HEADER_SECONDS)
            else:
                self._stop_awaiting()
            super().on_message_complete()

    def on_response_complete(self) -> None:
        if not self.pipeline and self not in self._awaited:
            self._await_client(HEADER_SECONDS)
        super().on_response_complete()

    def shutdown(self) -> None:
        # Abort if the client is not reading, or is still sending a body. A normal close would wait
        # for it.
        if self.flow.write_paused or self._is_in_body:
            self.transport.abort()
        else:
            super().shutdown()

    def _offers_upgrade(self) -> bool:
        return self.parser.should_upgrade() and self.parser.get_method() != b"CONNECT"

    def _parse(self, data: bytes) -> None:
        """Feed data to the parser, and ignore any Upgrade header.

        Java's HTTP client and `curl --http2` send one.

        The parser stops after the headers of such a request, and would drop its body. So the
        request is parsed again without that header.
        """
        while data:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                if not self._offers_upgrade():
                    raise httptools.HttpParserError from None
                method = self.parser.get_method()
                version = self.parser.get_http_version()
                lines = [b"%b %b HTTP/%b" % (method, self.url, version.encode())]
                lines += [b"%b: %b" % pair for pair in self.headers if pair[0] != b"upgrade"]
                data = b"\r\n".join([*lines, b"", data[upgrade.args[0] :]])
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return None

    def _await_client(self, seconds: float) -> None:
        """Set a deadline, this many seconds from now, for what the client is to send next."""
        self._deadline = self.loop.time() + seconds
        self._awaited.pop(self, None)
        self._awaited[self] = None

    def _stop_awaiting(self) -> None:
        self._deadline = math.inf
        self._awaited.pop(self, None)

    def _check_deadlines(self) -> None:
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check_deadlines)
        now = self.loop.time()
        unsent = self.transport.get_write_buffer_size()
        if not unsent or unsent < self._unsent:
            self._last_sent_at = now
        self._unsent = unsent
        if now > self._last_sent_at + REPLY_SECONDS:
            log_sparingly(_log, logging.WARNING, "Dropped a client that stopped reading.")
            self.transport.abort()
        elif unsent or self.flow.read_paused:
            # Extend the deadline, since the client cannot be late while the server is not reading.
            self._deadline += CHECK_SECONDS
        elif now > self._deadline:
            self._time_out()

    def _time_out(self) -> None:
        if self._is_refused:
            self.transport.abort()
        elif self._is_in_headers or self._is_in_body:
            log_sparingly(_log, logging.WARNING, "Dropped a client whose request came too slowly.")
            self._refuse(RequestTimeout("The request came too slowly. Send it again."))
        else:
            log_sparingly(_log, logging.WARNING, "Dropped a client that sent no request.")
            self.transport.close()

    def _make_room(self) -> None:
        message = "Dropping the slowest clients: %d connections are open. Raise `ulimit -n`."
        log_sparingly(_log, logging.WARNING, message, len(self.connections))
        if slowest := next(iter(self._awaited), None):
            slowest._stop_awaiting()
            slowest.transport.abort()

    def _refuse_large_headers(self) -> None:
        limit = MAX_HEADER_BYTES // 1024
        log_sparingly(
            _log, logging.WARNING, "Refused a request with over %d KiB of headers.", limit
        )
        self._refuse(HeadersTooLarge(f"The address and headers may be {limit} KiB at most."))

    def _refuse(self, error: RequestError) -> None:
        """Reject the request, and close the connection.

        It sends an error response first, unless another response is still under way.
        """
        self._is_refused = True
        self._await_client(_LINGER_SECONDS)
        cycle = self.cycle
        if self._is_in_body:
            may_answer = not cycle.response_started and not self.pipeline
        else:
            may_answer = cycle is None or cycle.response_complete
        if not may_answer:
            # Send nothing, since the client would take the error for the reply to an earlier
            # request.
            return self.transport.close()
        if cycle:
            cycle.disconnected = True
            cycle.message_event.set()
        reply = problem_response(error)
        status = HTTPStatus(reply.status_code)
        lines = [f"HTTP/1.1 {status.value} {status.phrase}".encode(), b"connection: close"]
        lines += [b"%b: %b" % pair for pair in reply.raw_headers]
        self.transport.write(b"\r\n".join([*lines, b"", reply.body]))
        # TLS cannot close one direction alone. There, the linger timeout closes the connection.
        return self.transport.write_eof() if self.transport.can_write_eof() else None


class _PipelineFlow(FlowControl):
    """Stops reading from the client while its pipelined requests are queued, to bound the queue."""

    def __init__(self, transport: asyncio.Transport, connection: Connection) -> None:
        super().__init__(transport)
        self._pipeline = connection.pipeline

    def resume_reading(self) -> None:
        if not self._pipeline:
            super().resume_reading()
