"""A step and a question, as their author edits them."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from slp_gui.core.setting_kinds import OneOf, Switch
from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.card import GOALS, LONGEST_ANSWER, LONGEST_LINE, Question, Step
from slp_gui.experiment.changes import CHANGEABLE, SWITCH_WORDS
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.inspector.pages import PAGES
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, column, described, label, row, shared
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.icons import IconButton


def line_edit(name: str, text: str, hint: str, longest: int = LONGEST_LINE) -> QLineEdit:
    field = described(QLineEdit(text, maxLength=longest, placeholderText=hint), name, hint)
    field.setCursorPosition(0)
    return field


def _remover(owner: QWidget) -> IconButton:
    """A hidden row counts as removed."""
    return IconButton("close", "Remove", "Take this off the card", owner.hide)


def _words_for(name: str) -> dict[str, str]:
    """The values that a setting can take and their titles, where they can be listed."""
    kind = CHANGEABLE[name].kind if name in CHANGEABLE else None
    if isinstance(kind, Switch):
        return {word: word for word in SWITCH_WORDS}
    return dict(kind.options) if isinstance(kind, OneOf) else {}


class StepRow(QWidget):
    """It edits the first of a step's changes, and keeps any others."""

    def __init__(self, number: int, step: Step, experiment: Experiment) -> None:
        super().__init__()
        self._step = step
        self._first, value = next(iter(step.changes.items()), ("", ""))
        self.text = line_edit(f"Step {number} text", step.text, "What the reader is to do")
        names = [*SETTINGS, *(experiment.recipe.values if experiment.recipe else ())]
        settings = {"": "any settings"} | {name: CHANGEABLE[name].title for name in names}
        tip = "A setting that the reader must change"
        self.setting = Choice(f"Step {number} setting", tip, settings, self._offer_values)
        self.value = described(QComboBox(editable=True), f"Step {number} value", "Its new value")
        self.goal = Choice(f"Step {number} goal", "What ticks the step", GOALS)
        pages = {"": "any page"} | {name: page.title for name, page in PAGES.items()}
        tip = "The page that goes with the step"
        self.page = Choice(f"Step {number} page", tip, pages)
        self.setting.display(self._first)
        self.goal.display(step.goal)
        self.page.display(step.page)
        self._offer_values(self.setting.value)
        self.value.setCurrentText(_words_for(self._first).get(value, value))
        when, given = label("Ticks when", role=FAINT), label("with", role=FAINT)
        terms = row(when, self.goal, given, self.setting, self.value, self.page, gap=theme.TIGHT)
        top = row(self.text, _remover(self))
        self.setLayout(column(top, shared(terms, 0, 5, 0, 3, 2, 2), gap=2))

    def _offer_values(self, name: str) -> None:
        self.value.clear()
        self.value.addItems(list(_words_for(name).values()))
        self.value.setEnabled(bool(name))

    def step(self) -> Step:
        changes = {name: text for name, text in self._step.changes.items() if name != self._first}
        if name := self.setting.value:
            ids, typed = {t: word for word, t in _words_for(name).items()}, self.value.currentText()
            changes = {name: ids.get(typed, typed.strip()), **changes}
        example = self._step.example if self.goal.value == self._step.goal else ()
        return Step(self.text.text().strip(), self.goal.value, changes, self.page.value, example)


class QuestionRow(QWidget):
    def __init__(self, number: int, question: Question) -> None:
        super().__init__()
        self._reply = question.reply
        self.text = line_edit(f"Question {number}", question.text, "A question")
        hint = "Its answer, which the reader can reveal. A handout never holds it."
        self.answer = line_edit(f"Model answer {number}", question.answer, hint, LONGEST_ANSWER)
        self.setLayout(column(row(self.text, _remover(self)), self.answer, gap=2))

    def question(self) -> Question:
        return Question(self.text.text().strip(), self.answer.text().strip(), self._reply)
