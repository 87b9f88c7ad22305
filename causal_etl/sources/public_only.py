"""A transport that reaches public addresses only, for links that other people wrote."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
AZURE_HOST_AGENT = ip_address("168.63.129.16")  # public on paper, but answered by the virtual machine's host


class PrivateAddress(httpx.TransportError):
    """The host is on this machine or its network."""


class PublicOnly(httpx.BaseTransport):
    """Looks a host up once and connects to the very address it checked, so a second DNS answer cannot differ."""

    def __init__(self, transport: httpx.BaseTransport | None = None) -> None:
        # Connections are pooled by address, so a kept one could serve a host whose certificate it never checked.
        self._transport = transport or httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        addresses = resolve(host)
        if not all(is_public(ip_address(address)) for address in addresses):
            raise PrivateAddress(f"{host} is not a public address")
        for address in addresses[:-1]:
            try:
                return self._send(request, host, address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return self._send(request, host, addresses[-1])

    def close(self) -> None:
        self._transport.close()

    def _send(self, request: httpx.Request, host: str, address: str) -> httpx.Response:
        url = request.url.copy_with(host=address)
        extensions = {**request.extensions, "sni_hostname": host}
        return self._transport.handle_request(
            httpx.Request(request.method, url, headers=request.headers, extensions=extensions)
        )


def resolve(host: str) -> list[str]:
    try:
        return [str(address[0]) for *_, address in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError) as error:
        raise httpx.ConnectError(f"cannot look up {host}") from error


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST or address.sixtofour or address.teredo:  # these can wrap an IPv4 address
            return False
    return address.is_global and not address.is_multicast and address != AZURE_HOST_AGENT
