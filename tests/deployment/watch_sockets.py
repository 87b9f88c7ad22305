"""As `sitecustomize`, this stops and notes every look-up and connection that would leave the machine."""

import socket
import sys
from pathlib import Path

LOG = Path(__file__).with_name("outside.log")
HERE = {None, "localhost", "127.0.0.1", "::1", socket.gethostname()}


def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in HERE:
        with LOG.open("a") as log:
            print(event, host, file=log)
        raise OSError(f"{host} is outside this machine")


LOG.touch()
sys.addaudithook(watch)
