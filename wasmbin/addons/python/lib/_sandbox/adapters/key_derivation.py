"""Gives hashlib the pbkdf2_hmac that it otherwise takes from OpenSSL. The algorithm is RFC 8018's."""

import hashlib
from collections.abc import Buffer
from types import ModuleType

import _leash

INNER_PAD, OUTER_PAD = 0x36, 0x5C


def pbkdf2_hmac(hash_name: str, password: Buffer, salt: Buffer, iterations: int, dklen: int | None = None) -> bytes:
    """Derive a key from a password."""
    key, salt, empty = bytes(memoryview(password)), bytes(memoryview(salt)), hashlib.new(hash_name)
    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    if dklen is None:
        dklen = empty.digest_size
    if dklen < 1:
        raise ValueError("key length must be greater than 0.")
    if len(key) > empty.block_size:
        key = hashlib.new(hash_name, key).digest()
    inner, outer = (bytes(byte ^ pad for byte in key.ljust(empty.block_size, b"\0")) for pad in (INNER_PAD, OUTER_PAD))

    def mac(message: bytes) -> bytes:
        return hashlib.new(hash_name, outer + hashlib.new(hash_name, inner + message).digest()).digest()

    def block(number: int) -> bytes:
        link = mac(salt + number.to_bytes(4))
        if empty.name == "sha256":
            return _leash.stretch_sha256(inner, outer, link, iterations - 1)
        total = int.from_bytes(link)
        for _ in range(iterations - 1):
            link = mac(link)
            total ^= int.from_bytes(link)
        return total.to_bytes(empty.digest_size)

    blocks = -(-dklen // empty.digest_size)
    return b"".join(block(number + 1) for number in range(blocks))[:dklen]


def adapt(module: ModuleType) -> None:
    if "algorithms_guaranteed" in vars(module):  # not a project's module of the same name
        vars(module)["pbkdf2_hmac"] = pbkdf2_hmac
        vars(module)["__all__"] += ("pbkdf2_hmac",)
