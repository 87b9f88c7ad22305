"""The guard, with a pretend resolver in front of it and a pretend transport behind: nothing here opens a socket."""

import socket

import httpx
import pytest

from causal_etl.sources.public_only import PrivateAddress, PublicOnly

PUBLIC = "8.8.8.8"


@pytest.fixture
def sent():
    return []


@pytest.fixture
def client(sent):
    def answer(request):
        sent.append(request)
        if request.url.host == "8.8.4.4":
            raise httpx.ConnectError("down")
        return httpx.Response(200)

    return httpx.Client(transport=PublicOnly(httpx.MockTransport(answer)))


@pytest.fixture
def dns(monkeypatch):
    def answer_in_turn(*answers):
        remaining = iter(answers)
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (ip, 0)) for ip in next(remaining)])

    return answer_in_turn


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_refuses_a_host_with_any_address_that_is_not_public(client, dns, sent, address):
    dns([PUBLIC, address])
    with pytest.raises(PrivateAddress):
        client.get("http://news.example/")
    assert sent == []


@pytest.mark.parametrize("address", [PUBLIC, "2001:4860:4860::8888", "64:ff9b::808:808"])
def test_connects_to_the_checked_address_under_the_hosts_name(client, dns, sent, address):
    dns([address])
    client.get("https://news.example:8443/a?b=c")
    (request,) = sent
    assert (request.url.host, request.url.port, request.url.raw_path) == (address, 8443, b"/a?b=c")
    assert (request.headers["Host"], request.extensions["sni_hostname"]) == ("news.example:8443", "news.example")


def test_a_name_that_turns_private_is_never_reached(client, dns, sent):
    dns([PUBLIC], ["10.0.0.5"])
    client.get("http://news.example/")
    with pytest.raises(PrivateAddress):
        client.get("http://news.example/")
    assert [request.url.host for request in sent] == [PUBLIC]


def test_tries_the_next_address_when_one_is_down(client, dns):
    dns(["8.8.4.4", PUBLIC])
    assert client.get("http://news.example/").status_code == 200
