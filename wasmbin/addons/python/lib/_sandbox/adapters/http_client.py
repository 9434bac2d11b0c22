"""Sends http.client's requests through the sandbox's gate, where it would open a socket."""

from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from http.client import HTTPConnection, HTTPResponse


def connect_through_gate(connection_class: type["HTTPConnection"], scheme: str) -> None:
    def connect(connection: "HTTPConnection") -> None:
        from .. import network  # it imports http.client

        network.connect(connection, scheme)
        if scheme == "https":
            vars(connection)["is_verified"] = True  # for urllib3: the host always verifies

    connection_class.connect = connect  # type: ignore[method-assign, assignment]


def adapt(client: ModuleType) -> None:
    if not hasattr(client, "HTTPSConnection"):  # a project's module of the same name
        return
    connect_through_gate(client.HTTPConnection, "http")
    connect_through_gate(client.HTTPSConnection, "https")
    usual_getresponse = client.HTTPConnection.getresponse

    def getresponse(connection: "HTTPConnection") -> "HTTPResponse":
        from ..network import Channel

        try:
            response: HTTPResponse = usual_getresponse(connection)
        except OSError:
            connection.close()  # as after a ConnectionError, so that it can be used again
            raise
        # A channel serves one request, and the response keeps it open. The next request connects again.
        if isinstance(connection.sock, Channel):
            connection.sock.close()
            connection.sock = None
        return response

    client.HTTPConnection.getresponse = getresponse
