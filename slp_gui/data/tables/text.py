"""A file's text in blocks of whole lines, so that no single step on a large file takes long."""

import io
from typing import TextIO

from slp_gui.core.errors import InputError, Unclear

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (Windows)",
    "cp949": "Korean (Windows)",
}
_BLOCK = 1 << 18
_LONGEST_LINE = 1 << 20


def blocks_of(stream: TextIO) -> list[str]:
    blocks = []
    while block := stream.read(_BLOCK):
        if len(rest := stream.readline(_LONGEST_LINE)) == _LONGEST_LINE:
            raise InputError(f"A line is over {_LONGEST_LINE:,} characters long.")
        blocks.append((block + rest).removeprefix("\ufeff").removesuffix("\x1a"))
    return blocks


def _guess_encoding(content: bytes) -> str:
    """From the first lines that are not plain ASCII."""
    from charset_normalizer import from_bytes

    stream = io.BytesIO(content)
    pieces = iter(lambda: stream.read(_BLOCK) + stream.readline(), b"")
    sample = next((piece for piece in pieces if not piece.isascii()), b"")
    sample += b"\0" * (len(sample) % 2)  # A line of UTF-16 ends one byte later.
    matches = from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=100, enable_fallback=False)
    # The best comes first, but what is valid UTF-8 is hardly ever anything else.
    return min((match.encoding for match in matches), key=lambda e: e != "utf_8", default="utf_8")


def decoded(name: str, content: bytes, encoding: str | None) -> tuple[list[str], str]:
    """The blocks, and the encoding that was used."""
    encoding = encoding or _guess_encoding(content)
    try:
        return blocks_of(io.TextIOWrapper(io.BytesIO(content), encoding)), encoding
    except UnicodeError as error:
        advice = "If it is a table, choose its encoding (--encoding)."
        raise Unclear(f"{name} is not text in {ENCODINGS[encoding]}. {advice}") from error
