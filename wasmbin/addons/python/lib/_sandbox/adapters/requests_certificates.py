"""Keeps requests from looking for its file of certificates, which a mount hides as it does every *.pem. The host verifies TLS."""

from types import ModuleType


def adapt(adapters: ModuleType) -> None:
    def cert_verify(_adapter: object, conn: object, url: str, verify: object, cert: object) -> None:
        if cert:
            raise OSError("the leash sandbox cannot send a client certificate")

    adapters.HTTPAdapter.cert_verify = cert_verify
