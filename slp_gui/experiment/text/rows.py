"""A moment's rows with the model's answers: their columns, filters and orders."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.features import blocks
from slp_gui.core.numbers import full, short
from slp_gui.data.spreadsheet import Row, cells_of
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.prediction import TIE

_UNUSED = -2


class Field(Enum):
    """A column that is no feature. A feature is its index."""

    PLACE = auto()
    CLASS = auto()
    ANSWER = auto()
    SCORE = auto()
    PART = auto()


@dataclass(frozen=True)
class Filter:
    """Each part that is None lets all rows through. truth, answer: names of classes."""

    title: str
    wrong: bool | None = None
    held_out: bool | None = None
    truth: str | None = None
    answer: str | None = None


ALL_ROWS = Filter("All rows")


class Rows:
    """Arrays have an entry for each row of the data set."""

    def __init__(self, frame: Frame) -> None:
        self.dataset, moment = frame.experiment.dataset, frame.moment
        total = len(self.dataset.y)
        self.classes = moment.focused.model.coding.classes if moment else ()
        self.scores: Array | None = None
        self._truth, self._answers = np.full((2, total), _UNUSED, np.int16)
        self.held_out = np.zeros(total, bool)
        if moment:
            focus = moment.focused.focus
            self._truth[focus.rows] = focus.truth
            self._answers[focus.rows] = moment.focused.predicted
            self.held_out[moment.problem.test] = True
        if moment and moment.scores is not None:
            self.scores = np.full(total, np.nan)
            self.scores[moment.problem.rows] = moment.scores
        self.wrong = self._truth != self._answers
        self.columns = self._columns()

    def _columns(self) -> list[int | Field]:
        features: list[int | Field] = [*range(len(self.dataset.features))]
        results = [Field.ANSWER] if self.scores is None else [Field.SCORE]
        if self.scores is not None and self.dataset.lines is not None:
            results.insert(0, Field.ANSWER)
        if self.held_out.any():
            results.append(Field.PART)
        if self.dataset.is_planar:
            return [Field.PLACE, *features, Field.CLASS, *results]
        return [Field.PLACE, Field.CLASS, *results, *features]

    @property
    def marked(self) -> Field:
        """The column that shows which rows are wrong."""
        return Field.ANSWER if Field.ANSWER in self.columns else Field.SCORE

    def heading(self, column: int | Field) -> str:
        if isinstance(column, int):
            return self.dataset.features[column]
        place = "row" if self.dataset.lines is None else "line"
        own = {Field.PLACE: place, Field.CLASS: self.dataset.label, Field.PART: "held out"}
        return own.get(column, column.name.lower())

    def _place(self, row: int) -> int:
        return row + 1 if self.dataset.lines is None else int(self.dataset.lines[row])

    def _answer(self, row: int) -> str:
        answer = self._answers[row]
        if answer == _UNUSED:
            return ""
        return TIE if answer == NO_CLASS else self.classes[answer]

    def text(self, row: int, column: int | Field) -> str:
        if isinstance(column, int):
            return self.dataset.text(row, column, full)
        if column is Field.PLACE:
            return str(self._place(row))
        if column is Field.CLASS:
            return self.dataset.classes[self.dataset.y[row]]
        if column is Field.PART:
            return "yes" if self.held_out[row] else ""
        text = self._answer(row)
        if column is Field.SCORE and self.scores is not None:
            text = "" if np.isnan(self.scores[row]) else short(self.scores[row])
        return f"{text} ✗" if column is self.marked and self.wrong[row] else text

    def filters(self) -> list[Filter]:
        found = [ALL_ROWS, Filter("Wrong rows", wrong=True)]
        if self.held_out.any():
            found += [
                Filter("Held-out rows", held_out=True),
                Filter("Wrong held-out rows", wrong=True, held_out=True),
                Filter("Training rows", held_out=False),
            ]
        return found + [Filter(f"Really {name}", truth=name) for name in self.classes]

    def passing(self, wanted: Filter) -> Array:
        """The numbers of the rows that the filter lets through."""
        kept = np.ones(len(self.wrong), bool)
        for values, flag in ((self.wrong, wanted.wrong), (self.held_out, wanted.held_out)):
            if flag is not None:
                kept &= values == flag
        for values, name in ((self._truth, wanted.truth), (self._answers, wanted.answer)):
            if name is not None:
                kept &= values == (self.classes.index(name) if name in self.classes else NO_CLASS)
        return np.flatnonzero(kept)

    def in_order(self, rows: Array, column: int | Field, *, descending: bool) -> Array:
        """Gaps come last either way."""
        own = {
            Field.CLASS: self.dataset.y,
            Field.ANSWER: self._answers,
            Field.SCORE: self.scores,
            Field.PART: self.held_out,
        }
        values = self.dataset.x[:, column] if isinstance(column, int) else own.get(column)
        keys = (rows if values is None else values[rows]).astype(float)
        return rows[np.argsort(-keys if descending else keys, kind="stable")]

    def exported(self, rows: Array, watch: Watch = unwatched) -> Iterator[Row]:
        data, scores = self.dataset, self.scores
        ends = ["predicted", "held out"] if scores is None else ["predicted", "held out", "score"]
        yield [self.heading(Field.PLACE), *data.features, data.label, *ends]
        done = 0
        for piece in blocks(rows, 16 * len(data.features)):
            watch(done / len(rows))
            done += len(piece)
            for row, cells in zip(piece.tolist(), cells_of(data, piece), strict=True):
                answer = [self._answer(row), "yes" if self.held_out[row] else "no"]
                score = [] if scores is None else [None if np.isnan(scores[row]) else scores[row]]
                yield [self._place(row), *cells, data.classes[data.y[row]], *answer, *score]
