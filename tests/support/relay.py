"""A relay in front of the API server, which records requests and can spoil them."""

import contextlib
import json
import socket
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def writes(self):
        return self.method != "GET" and "dryRun" not in self.path

    @property
    def watches(self):
        return "watch=true" in self.path

    @property
    def permission(self):
        """The verb and resource that it needs, for a path within a namespace."""
        resource, *name = self.path.partition("?")[0].split("/")[6:]
        verb = {"GET": "get" if name else "list", "POST": "create"}.get(self.method, "patch")
        return "watch" if self.watches else verb, resource


@dataclass
class Reply:
    code: int
    body: bytes
    headers: dict = field(default_factory=dict)


DROP = Reply(0, b"")  # close the connection without an answer


def refusal(code, message, **headers):
    status = {"kind": "Status", "status": "Failure", "code": code, "message": message}
    return Reply(code, json.dumps(status).encode(), headers)


class Relay(ThreadingHTTPServer):
    """Set `intercept` to a function of a request. It returns a Reply, or None to pass it on."""

    request_queue_size = 32
    block_on_close = False

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api, self.requests, self.open_watches = api, [], []
        self.intercept = lambda request: None
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def writes(self):
        return [request for request in self.requests if request.writes]

    def once(self, act, when=lambda request: request.writes):
        """Act just before the first such request is passed on. A Reply from `act` replaces it."""
        pending = [act]

        def intercept(request):
            reply = when(request) and pending and pending.pop()(request)
            return reply if isinstance(reply, Reply) else None

        self.intercept = intercept

    def cut_watches(self):
        while self.open_watches:
            with contextlib.suppress(OSError):
                self.open_watches.pop().shutdown(socket.SHUT_RDWR)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):  # tests do kill their clients
            super().handle_error(request, client_address)

    def forward(self, request):
        content = request.headers.get("Content-Type", "application/json")
        user = request.headers.get("Impersonate-User")
        reply = self.api.send(request.method, request.path, request.body or None, content, user)
        return Reply(reply.status, reply.data)


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body)
        self.server.requests.append(request)
        reply = self.server.intercept(request)
        if not reply and request.watches:
            return self.stream(request)
        reply = reply or self.server.forward(request)
        if reply is not DROP:
            self.send_response(reply.code)
            for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(reply.body)

        return None

    def stream(self, request):
        """Pass on a watch's events until `cut_watches` is called."""
        user = request.headers.get("Impersonate-User")
        events = self.server.api.send("GET", request.path, user=user, preload_content=False)
        self.send_response(events.status)
        self.end_headers()
        self.server.open_watches.append(self.connection)
        with contextlib.closing(events), contextlib.suppress(urllib3.exceptions.HTTPError):
            for line in events:
                self.wfile.write(line)

    do_GET = do_PATCH = do_POST = relay

    def log_message(self, *_):
        pass
