"""Sends urllib3's requests, and so those of requests and pip, through the gate. It opens its own sockets otherwise."""

from types import ModuleType

from .http_client import connect_through_gate


def adapt(connection: ModuleType) -> None:
    connect_through_gate(connection.HTTPConnection, "http")
    connect_through_gate(connection.HTTPSConnection, "https")
