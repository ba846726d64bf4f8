"""What a diagnosis consists of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Tone(StrEnum):
    GOOD = "good"
    NEUTRAL = "neutral"
    WARNING = "warning"


@dataclass(frozen=True)
class Remedy:
    """changes: the settings to train again with."""

    id: str
    title: str
    changes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    """sentence: for a newcomer. why: the theory and the figures behind it."""

    id: str
    tone: Tone
    sentence: str
    why: str = ""
    remedies: tuple[Remedy, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.sentence} {self.why}".strip()
