def spawn(
    path: bytes,
    arguments: list[bytes],
    environment: list[bytes],
    folder: bytes,
    files: dict[int, int],
    inherits: bool,
    default_signals: int,
    /,
) -> int: ...
def report_missing(arguments: list[bytes], environment: list[bytes], /) -> None: ...
def stretch_sha256(inner_pad: bytes, outer_pad: bytes, first: bytes, rounds: int, /) -> bytes: ...
