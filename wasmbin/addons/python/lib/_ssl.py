"""Lets ssl be imported and its contexts be set up. The sandbox has no sockets to secure, so every use of one fails."""

import os
from typing import NoReturn, Self

# Libraries refuse to be imported unless this looks like a current OpenSSL.
OPENSSL_VERSION = "OpenSSL 3.0.0 (interface only: the leash sandbox has no TLS)"
OPENSSL_VERSION_NUMBER = 0x30000000
OPENSSL_VERSION_INFO = _OPENSSL_API_VERSION = (3, 0, 0, 0, 0)
_DEFAULT_CIPHERS = ""

HAS_SNI = HAS_ECDH = HAS_ALPN = HAS_TLSv1 = HAS_TLSv1_1 = HAS_TLSv1_2 = HAS_TLSv1_3 = True
HAS_NPN = HAS_SSLv2 = HAS_SSLv3 = HAS_PSK = False

PROTOCOL_TLS, PROTOCOL_TLSv1, PROTOCOL_TLSv1_1, PROTOCOL_TLSv1_2 = range(2, 6)
PROTOCOL_TLS_CLIENT, PROTOCOL_TLS_SERVER = 16, 17
PROTO_MINIMUM_SUPPORTED, PROTO_MAXIMUM_SUPPORTED = -2, -1
PROTO_SSLv3, PROTO_TLSv1, PROTO_TLSv1_1, PROTO_TLSv1_2, PROTO_TLSv1_3 = range(0x300, 0x305)
CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(3)
VERIFY_DEFAULT, VERIFY_CRL_CHECK_LEAF, VERIFY_CRL_CHECK_CHAIN, VERIFY_X509_STRICT = 0, 4, 12, 32
VERIFY_X509_TRUSTED_FIRST, VERIFY_X509_PARTIAL_CHAIN = 1 << 15, 1 << 19
HOSTFLAG_NEVER_CHECK_SUBJECT = 32

OP_ALL, OP_NO_SSLv2, OP_SINGLE_DH_USE, OP_SINGLE_ECDH_USE = 0x80000050, 0, 0, 0
OP_LEGACY_SERVER_CONNECT, OP_NO_TICKET, OP_NO_COMPRESSION, OP_CIPHER_SERVER_PREFERENCE = 1 << 2, 1 << 14, 1 << 17, 1 << 22
OP_NO_SSLv3, OP_NO_TLSv1, OP_NO_TLSv1_2, OP_NO_TLSv1_1, OP_NO_TLSv1_3, OP_NO_RENEGOTIATION = (1 << n for n in range(25, 31))

SSL_ERROR_SSL, SSL_ERROR_WANT_READ, SSL_ERROR_WANT_WRITE, SSL_ERROR_WANT_X509_LOOKUP = range(1, 5)
SSL_ERROR_SYSCALL, SSL_ERROR_ZERO_RETURN, SSL_ERROR_WANT_CONNECT, SSL_ERROR_EOF = range(5, 9)
ALERT_DESCRIPTION_HANDSHAKE_FAILURE, ALERT_DESCRIPTION_INTERNAL_ERROR = 40, 80


class SSLError(OSError):
    """An error in TLS."""

    __module__ = "ssl"
    library: str | None = None
    reason: str | None = None


class SSLCertVerificationError(SSLError, ValueError):
    """A certificate was not accepted."""


class SSLZeroReturnError(SSLError):
    """The connection was closed."""


class SSLWantReadError(SSLError):
    """More input is needed."""


class SSLWantWriteError(SSLError):
    """Output has to be sent."""


class SSLSyscallError(SSLError):
    """The system failed."""


class SSLEOFError(SSLError):
    """The connection broke."""


def _refuse(*_arguments: object, **_options: object) -> NoReturn:
    raise SSLError("TLS is not available in the leash sandbox")


class SSLSession:
    """None ever exists."""

    __new__ = _refuse


class MemoryBIO:
    """None ever exists."""

    __new__ = _refuse


class _Setting:
    """An attribute that ssl's subclass can reach through super()."""

    def __init__(self, default: object) -> None:
        self.default = default

    def __get__(self, context: "_SSLContext | None", owner: type | None = None) -> object:
        return self if context is None else context._settings.get(self, self.default)

    def __set__(self, context: "_SSLContext", value: object) -> None:
        context._settings[self] = value


class _SSLContext:
    """Holds settings, since libraries make a context as they are imported."""

    _settings: dict[_Setting, object]
    protocol = _Setting(PROTOCOL_TLS)
    options = _Setting(OP_ALL)
    check_hostname = _Setting(False)
    verify_mode = _Setting(CERT_NONE)
    verify_flags = _Setting(VERIFY_X509_TRUSTED_FIRST)
    minimum_version = _Setting(PROTO_TLSv1_2)
    maximum_version = _Setting(PROTO_MAXIMUM_SUPPORTED)
    post_handshake_auth = _Setting(False)
    _host_flags = _Setting(0)
    _wrap_socket = _wrap_bio = get_ciphers = get_ca_certs = cert_store_stats = _refuse

    def __new__(cls, protocol: int) -> Self:
        context = super().__new__(cls)
        own = vars(_SSLContext)
        context._settings = {own["protocol"]: protocol}
        if protocol == PROTOCOL_TLS_CLIENT:
            context._settings |= {own["check_hostname"]: True, own["verify_mode"]: CERT_REQUIRED}
        return context

    def _ignore(self, *_settings: object, **_named: object) -> None:
        """Accept a setting that would matter only to a connection. A file of certificates need not exist, as the system's does not."""

    load_verify_locations = load_cert_chain = set_default_verify_paths = set_ciphers = set_ecdh_curve = _set_alpn_protocols = _ignore


def txt2obj(txt: str, name: bool = False) -> tuple[int, str, str, str]:
    """Know the two purposes of a certificate that ssl asks for."""
    known = {
        "1.3.6.1.5.5.7.3.1": (129, "serverAuth", "TLS Web Server Authentication"),
        "1.3.6.1.5.5.7.3.2": (130, "clientAuth", "TLS Web Client Authentication"),
    }
    return (*known[txt], txt) if txt in known else _refuse()


def get_default_verify_paths() -> tuple[str, str, str, str]:
    return "SSL_CERT_FILE", "/usr/lib/ssl/cert.pem", "SSL_CERT_DIR", "/usr/lib/ssl/certs"


def RAND_status() -> bool:
    return True


RAND_bytes = os.urandom
nid2obj = RAND_add = _refuse
