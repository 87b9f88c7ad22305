import os
import socket
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import boto3
import httpx
import pytest
from moto.server import ThreadedMotoServer

from causal_etl import retrying
from causal_etl.sources import Context, folder, public_only, web
from tests.pipeline.conftest import pipeline  # noqa: F401  (a fixture)

OWN_PORTS = set()


@pytest.fixture(autouse=True)
def only_own_servers(monkeypatch):
    """Whatever the code under test gets wrong, it can reach only the servers that these tests start."""
    real_lookup, real_connect = socket.getaddrinfo, socket.socket.connect

    def lookup(host, *args, **options):
        assert host == "127.0.0.1", f"looked up {host}"
        return real_lookup(host, *args, **options)

    def connect(sock, address):
        assert address[0] == "127.0.0.1" and address[1] in OWN_PORTS, f"connected to {address}"
        return real_connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    monkeypatch.setattr(socket.socket, "connect", connect)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between attempts, recorded instead of slept."""
    recorded = []
    monkeypatch.setattr(retrying, "sleep", recorded.append)
    monkeypatch.setattr(folder, "SETTLE_SECONDS", 0)
    return recorded


class Site(ThreadingHTTPServer):
    """A loopback server that gives each path's answers in turn, and then repeats the last."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = {}
        self.requests = []

    def serve(self, path, *answers):
        """An answer is a body, a status, a (status, headers, body), or a function of the request."""
        self.answers[path] = list(answers)
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def handle_error(self, request, client_address):
        pass  # clients hang up on purpose


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        answers = self.server.answers.get(self.path, [404])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(self) if callable(answer) else answer
        if not isinstance(answer, tuple):
            answer = (answer, {}, b"") if isinstance(answer, int) else (200, {}, answer)
        status, headers, body = answer
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *args):
        pass


def running_site():
    with Site() as server:
        OWN_PORTS.add(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
        OWN_PORTS.remove(server.server_port)


site = pytest.fixture(running_site, name="site")
other_site = pytest.fixture(running_site, name="other_site")


@pytest.fixture
def internet(monkeypatch, other_site):
    """The real guard in a pretend world: only news.example is public, and every address leads to `other_site`."""

    class Rerouted(httpx.HTTPTransport):
        def handle_request(self, request):
            request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=other_site.server_port)
            return super().handle_request(request)

    monkeypatch.setattr(public_only, "resolve", lambda host: ["8.8.8.8" if host == "news.example" else "10.0.0.5"])
    monkeypatch.setattr(web, "PublicOnly", lambda: public_only.PublicOnly(Rerouted(verify=False)))
    return other_site


@pytest.fixture(scope="session")
def s3_endpoint():
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    port = server.get_host_and_port()[1]
    OWN_PORTS.add(port)
    yield f"http://127.0.0.1:{port}"
    server.stop()


@pytest.fixture
def bucket(s3_endpoint, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_endpoint)
    client, name = boto3.client("s3", endpoint_url=s3_endpoint), uuid.uuid4().hex
    client.create_bucket(Bucket=name)
    return SimpleNamespace(
        name=name,
        url=f"s3://{name}",
        client=client,
        put=lambda key, body: client.put_object(Bucket=name, Key=key, Body=body),
    )


@pytest.fixture
def take(tmp_path_factory):
    """Runs a source as the pipeline does, with a memory for a warehouse. Returns each new item's saved bytes."""
    taken = {}

    def run(source, day=None):
        saved = {}
        downloads = tmp_path_factory.mktemp("taken")
        for item in source.items(day, Context(last_taken=taken.get)):
            if taken.get(item.key) != item.fingerprint:
                saved[item.key] = downloads / str(len(saved))
                item.fetch(saved[item.key])
                taken[item.key] = item.fingerprint
        return saved

    return run


@pytest.fixture
def rss():
    def feed(*entries):
        """Each entry is a guid, a title, a link and a summary."""
        item = (
            '<item><guid isPermaLink="false">{}</guid><title>{}</title><link>{}</link><description>{}</description>'
            "<pubDate>Tue, 02 Jan 2024 12:00:00 GMT</pubDate></item>"
        )
        items = "".join(item.format(*entry) for entry in entries)
        return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Wire</title>{items}</channel></rss>'

    return feed
