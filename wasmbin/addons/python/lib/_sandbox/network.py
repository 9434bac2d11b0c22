"""Asks the host for an HTTP request, which it makes if the policy allows. leash's package httpwire describes the frames."""

import errno
import http.client
import io
import socket
import ssl
from collections.abc import Buffer
from typing import Any, override

import _leash

ASKING, HEAD, DATA, END, FAILED = b"?HDEF"
FRAME_HEAD_SIZE = 5
BAD_REQUEST, NO_SUCH_PROXY, NO_SUCH_HOST, CANNOT_CONNECT, PARTIAL_BODY = 3, 5, 6, 7, 18
BAD_HANDSHAKE, EMPTY_REPLY, BAD_CERTIFICATE, REFUSED = 35, 52, 60, 126
# What fails in these ways fails elsewhere while connecting.
CONNECTING_ERRORS = (PermissionError, ConnectionRefusedError, socket.gaierror, ssl.SSLError)


class RefusedError(PermissionError):
    """The policy or a person did not allow the request."""

    latest: "RefusedError | None" = None


def _error(status: int, message: str) -> Exception:
    if status == REFUSED:
        RefusedError.latest = RefusedError(errno.EACCES, f"the leash sandbox refused {message}")
        return RefusedError.latest
    errors: dict[int, Exception] = {
        BAD_REQUEST: http.client.InvalidURL(message),
        NO_SUCH_PROXY: socket.gaierror(socket.EAI_NONAME, message),
        NO_SUCH_HOST: socket.gaierror(socket.EAI_NONAME, message),
        CANNOT_CONNECT: ConnectionRefusedError(errno.ECONNREFUSED, message),
        PARTIAL_BODY: http.client.IncompleteRead(b""),
        BAD_HANDSHAKE: ssl.SSLError(message),
        EMPTY_REPLY: http.client.RemoteDisconnected(message),
        BAD_CERTIFICATE: ssl.SSLCertVerificationError(message),
    }
    return errors.get(status, ConnectionError(message))


class Channel(socket.socket):
    """Stands for the connection of one request: it takes HTTP, and its file gives HTTP."""

    @override
    def sendall(self, data: Buffer, flags: int = 0, /) -> None:
        try:
            super().sendall(data, flags)
        except BrokenPipeError:
            pass  # The host stops reading a request that fails, and the response says why.

    @override
    def makefile(self, *_mode: Any, **_options: Any) -> Any:
        return io.BufferedReader(Response(self, super().makefile("rb")))


class Response(io.RawIOBase):
    """Turns the host's frames back into a response."""

    def __init__(self, channel: Channel, frames: io.BufferedReader) -> None:
        self._channel, self._frames = channel, frames
        self._unread = memoryview(b"")
        self._is_chunked = self._has_ended = False

    @override
    def readable(self) -> bool:
        return True

    @override
    def fileno(self) -> int:
        return self._frames.fileno()

    @override
    def close(self) -> None:
        self._frames.close()
        super().close()

    @override
    def readinto(self, buffer: Buffer, /) -> int:
        while not self._unread and not self._has_ended:
            self._unread = memoryview(self._next_piece())
        space = memoryview(buffer).cast("B")
        size = min(len(space), len(self._unread))
        space[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def _next_piece(self) -> bytes:
        kind, data = self._read_frame()
        if kind == ASKING:
            self._await_answer()
        elif kind == HEAD:
            headers = http.client.parse_headers(io.BytesIO(data.partition(b"\r\n")[2]))
            self._is_chunked = headers.get("Transfer-Encoding", "").lower() == "chunked"
            return data
        elif kind in (DATA, END):
            self._has_ended = kind == END
            return b"%x\r\n%b\r\n" % (len(data), data) if self._is_chunked else data
        elif kind == FAILED:
            raise _error(data[0], data[1:].decode(errors="replace"))
        return b""

    def _await_answer(self) -> None:
        timeout = self._channel.gettimeout()
        self._channel.settimeout(None)
        try:
            self._read_frame()
        finally:
            self._channel.settimeout(timeout)

    def _read_frame(self) -> tuple[int, bytes]:
        head = self._frames.read(FRAME_HEAD_SIZE)
        if len(head) < FRAME_HEAD_SIZE:
            raise ConnectionResetError(errno.ECONNRESET, "The response broke off")
        return head[0], self._frames.read(int.from_bytes(head[1:]))


def connect(connection: http.client.HTTPConnection, scheme: str) -> None:
    """Give a connection its channel. The host connects once it has the request."""
    if getattr(connection, "_tunnel_host", None):
        raise RefusedError(errno.EACCES, "a script in the leash sandbox cannot use a proxy of its own; the host's is used")
    host = connection.host.strip("[]")
    host = f"[{host}]" if ":" in host else host if host.isascii() else host.encode("idna").decode()
    channel = Channel(socket.AF_UNIX, socket.SOCK_STREAM, 0, _leash.http())
    if connection.timeout is None or isinstance(connection.timeout, int | float):
        channel.settimeout(connection.timeout)
    channel.sendall(f"{scheme}://{host}:{connection.port or connection.default_port} true 0 0 0\n".encode())
    connection.sock = channel
