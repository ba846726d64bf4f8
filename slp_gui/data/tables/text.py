"""A file's text, kept as UTF-8 bytes so that a large one is never decoded as a whole."""

import codecs
import io
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from slp_gui.core.errors import InputError, Unclear

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (Windows)",
    "cp949": "Korean (Windows)",
}
_COUNTED_AT_ONCE = 1 << 18
_LONGEST_LINE = 1 << 20
_GLANCE = 100_000


class Text:
    def __init__(self, content: bytes) -> None:
        content = content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
        if b"\n" not in content[:_LONGEST_LINE]:
            content = content.replace(b"\r", b"\n")
        for start in range(0, len(content) - _LONGEST_LINE, _LONGEST_LINE):
            if content.find(b"\n", start, start + _LONGEST_LINE) < 0:
                raise InputError(f"A line is over {_LONGEST_LINE:,} characters long.")
        self.content = content

    @property
    def start(self) -> str:
        return self.content[:_GLANCE].decode(errors="ignore").replace("\r", "")

    @cached_property
    def line_count(self) -> int:
        codes = np.frombuffer(self.content, np.uint8)
        parts = np.array_split(codes, 1 + len(codes) // _COUNTED_AT_ONCE)
        return sum(int(np.count_nonzero(part == ord("\n"))) for part in parts)

    @property
    def fewest_rows(self) -> int:
        """The lines that start with a value, and so are surely not blank, comments or keywords."""
        codes = np.frombuffer(self.content, np.uint8)
        parts = np.array_split(codes, 1 + len(codes) // _COUNTED_AT_ONCE)
        starts = (part[1:][part[:-1] == ord("\n")] for part in parts)
        return sum(int(np.isin(each, list(b" \t\r\n%#@"), invert=True).sum()) for each in starts)

    def lines(self) -> Iterator[str]:
        return lines_of(self.content)

    def some_lines(self, count: int) -> list[str]:
        """From all over it."""
        stream, found = io.BytesIO(self.content), {}
        for place in np.linspace(0, len(self.content), count, endpoint=False).astype(int).tolist():
            stream.seek(place)
            stream.readline()
            start = stream.tell()
            found[start] = stream.readline().decode()
        return list(found.values())

    def pieces(self, first_line: int, size: int) -> Iterator[bytes]:
        """Of whole lines, and of whole quoted cells, which may span lines."""
        stream = io.BytesIO(self.content)
        for _ in range(first_line - 1):
            stream.readline()
        parts, quotes = [], 0
        while part := stream.read(self._to_line_end(stream.tell() + size) - stream.tell()):
            parts.append(part)
            quotes += part.count(b'"') if b'"' in part else 0
            if quotes % 2 == 0:
                yield b"".join(parts)
                parts = []
        if parts:
            yield b"".join(parts)

    def _to_line_end(self, place: int) -> int:
        return self.content.find(b"\n", place) + 1 or len(self.content)


def lines_of(content: bytes) -> Iterator[str]:
    return iter(io.TextIOWrapper(io.BytesIO(content), "utf_8"))


def _encoding_of(content: bytes) -> str:
    """Going by the lines around the first character that is not ASCII."""
    from charset_normalizer import from_bytes

    first = int(np.argmax(np.frombuffer(content, np.uint8) > 127))
    sample = content[
        content.rfind(b"\n", 0, first) + 1 : content.find(b"\n", first + _GLANCE) + 1 or None
    ]
    sample += b"\0" * (len(sample) % 2)  # A line of UTF-16 ends one byte later.
    matches = from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=100, enable_fallback=False)
    # The best comes first, but what is valid UTF-8 is hardly ever anything else.
    return min((match.encoding for match in matches), key=lambda e: e != "utf_8", default="utf_8")


def decoded(name: str, content: bytes, encoding: str | None) -> tuple[Text, str]:
    """The text, and the encoding that was used."""
    if content.isascii() and encoding != "utf_16":
        return Text(content), encoding or "utf_8"
    encoding = encoding or _encoding_of(content)
    try:
        return Text(content.decode(encoding).encode()), encoding
    except UnicodeError as error:
        advice = "If it is a table, choose its encoding (--encoding)."
        raise Unclear(f"{name} is not text in {ENCODINGS[encoding]}. {advice}") from error
