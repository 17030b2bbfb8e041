"""A real web server for tests to crawl."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""  # or an iterator of chunks, sent without a length
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = Reply(status=0)


class Site:
    """`add` takes a body, a Reply, or a function from the request's handler to either."""

    def __init__(self, host="127.0.0.1", tls=None):
        self.host = host
        self.requested = []
        self.times = []
        self.headers = []
        self.fallback = Reply("Nothing here", 404)
        self._replies = {}
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, path, body="", status=200, headers=None):
        is_plain = isinstance(body, str | bytes)
        self._replies[path] = Reply(body, status, headers or {}) if is_plain else body

    def redirect(self, path, target, status=302):
        self.add(path, status=status, headers={"Location": target})

    def url(self, path="/"):
        return self.origin + path

    @property
    def pages_requested(self):
        return [path for path in self.requested if path != "/robots.txt"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, request):
        self.requested.append(request.path)
        self.times.append(time.monotonic())
        self.headers.append(request.headers)
        default = Reply(status=404) if request.path == "/robots.txt" else self.fallback
        reply = self._replies.get(request.path, default)
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Crawlers hang up when they have seen enough."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        reply = self.server.site.reply_to(self)
        if reply is HANG_UP:
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | framing | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    def log_message(self, *args):
        pass
