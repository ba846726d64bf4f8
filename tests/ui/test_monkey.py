"""Random use of everything, while what is shown must always agree with itself.

SLP_MONKEY_ACTIONS and SLP_MONKEY_SEED set a longer or another walk.
"""

import gc
import os
import random
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
)

from slp_gui.core.learning.run import Run
from slp_gui.core.numbers import percent
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.ui.worker import Worker
from tests.samples import DEGENERATE, clouds, idx_folder, picture_folder
from tests.ui.driver import LEFT, Button, breathe, wait
from tests.ui.test_looks import controls
from tests.ui.test_plane import drawn
from tests.ui.test_tables import ROWS

TYPED = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "0,5",
    "0.2",
    "1e-3",
    "30",
    "300",
    "30%",
    "1e6",
    "1e300",
    "",
    "auto",
    "x",
    "1, -1, 0.5",
]
POINT_EDIT = re.compile(r"(add|move|relabel|erase|type|spray) (a point|points)")
KEYS = [
    "F5",
    "F5",
    "F6",
    "Shift+F5",
    "Ctrl+R",
    "F7",
    "F8",
    "F8",
    "Shift+F8",
    "Shift+F8",
    "Shift+F7",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Ctrl+N",
    "Ctrl+L",
    "Ctrl+1",
    "Ctrl+1",
    "Ctrl+2",
    "Ctrl+[",
    "Ctrl+[",
    "Ctrl+]",
    "F11",
    "Esc",
    "Esc",
    "Tab",
    "Left",
    "Up",
    "Del",
]


class Monkey:
    def __init__(self, user, folder, seed):
        self.user, self.folder, self.chance = user, folder, random.Random(seed)
        self.files = [idx_folder(folder / "images"), folder / "saved.slp", folder / "missing.csv"]
        self.files += [picture_folder(folder), folder / "handout.slp", folder / "staff.csv"]
        self.files[-1].write_text(ROWS)
        for number, dataset in enumerate(
            [clouds(60, 2, 3), clouds(60, 4, 3), *DEGENERATE.values()]
        ):
            self.files.append(folder / f"{number}.csv")
            write_csv(self.files[-1], point_rows(dataset))
        user.on_dialog, user.folder = self.in_dialog, folder

    def in_dialog(self, dialog):
        """Type into a dialog and change its choices, and then accept it if it can be."""
        fields = dialog.findChildren(QLineEdit) + dialog.findChildren(QComboBox)
        usable = [field for field in fields if field.isVisible() and field.isEnabled()]
        for field in self.chance.sample(usable, min(len(usable), self.chance.randrange(4))):
            self.use(field, enter=False)
        if hasattr(dialog, "buttons"):
            wait(lambda: not any(worker.busy for worker in dialog.findChildren(Worker)))
            if (first := dialog.buttons.buttons()[0]).isEnabled():
                first.click()

    def act(self):
        kinds = {
            self.control: 30,
            self.key: 25,
            self.gesture: 14,
            self.page: 6,
            self.pause: 6,
            self.menu: 5,
            self.file: 2,
            self.close: 0.2,
        }
        self.user.path = None
        self.user.answers = [
            self.chance.choice([Button.Discard, Button.Discard, Button.Cancel, Button.Save])
        ]
        self.chance.choices(list(kinds), list(kinds.values()))[0]()
        breathe(0)
        if popup := QApplication.activePopupWidget():
            popup.close()

    def spot(self, widget):
        return QPoint(
            self.chance.randrange(max(widget.width(), 1)),
            self.chance.randrange(max(widget.height(), 1)),
        )

    def control(self):
        if found := controls(self.user):
            self.use(self.chance.choice(found), enter=self.chance.random() < 0.9)

    def use(self, control, enter):
        control.setFocus()
        if isinstance(control, QAbstractButton):
            QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        elif isinstance(control, QComboBox):
            QTest.keyClick(
                control,
                self.chance.choice(
                    [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Home]
                ),
            )
        elif isinstance(control, QLineEdit):
            control.selectAll()
            QTest.keyClicks(control, "\b" + self.chance.choice(TYPED) + "\r" * enter)
        elif isinstance(control, QPlainTextEdit):
            QTest.keyClicks(control, self.chance.choice(TYPED))
        elif isinstance(control, QSlider):
            self.user.drag(self.spot(control), self.spot(control), on=control)
        elif isinstance(control, QAbstractItemView):
            click = self.chance.choice([QTest.mouseClick, QTest.mouseDClick])
            click(control.viewport(), LEFT, pos=self.spot(control.viewport()))

    def key(self):
        self.user.press(self.chance.choice(KEYS))

    def gesture(self):
        if tab := self.user.tab:
            area = self.chance.choice([tab.stage.figure] * 3 + [tab.inspector])
            widget = area.childAt(self.spot(area)) or area
            if not isinstance(widget, QComboBox):
                places = [self.spot(widget) for _ in range(self.chance.randint(1, 4))]
                if (
                    area is tab.stage.figure
                    and self.user.dataset.is_planar
                    and len(self.user.dataset.y)
                ):
                    point = tab.stage.canvas.marks.scaled(self.chance.choice(self.user.dataset.x))
                    places[0] = self.user.at(
                        *np.clip(point, *np.transpose(tab.stage.canvas.box.viewRange()))
                    ) + QPoint(1, 1)
                self.user.drag(
                    *(place + QPoint(1, 1) for place in places), on=widget, each=lambda: breathe(0)
                )

    def page(self):
        if tab := self.user.tab:
            self.user.press("Esc", "Alt+1").page(self.chance.choice(tab.inspector.names))

    def pause(self):
        for _ in range(self.chance.randint(1, 20)):
            breathe()

    def menu(self):
        """Any action, but those that have an act of their own; and a film only of a short run."""
        run, left_out = self.user.tab and self.user.run, {"Quit", "Open", "Save as"}
        if (
            not run
            or run.step_limit * run.most_step_cost > 1e6
            or self.user.session.experiment.pins
        ):
            left_out.add("Animation")
        actions = self.user.window.menus.actions.values()
        action = self.chance.choice([a for a in actions if a.objectName() not in left_out])
        name = action.objectName()
        self.user.path = self.folder / ("handout.slp" if "handout" in name else "export")
        self.user.answers = [Button.Yes]
        QApplication.clipboard().setText(self.chance.choice([ROWS, "1,2,a\n2,1,b\n3,3,a", "x"]))
        action.trigger()

    def file(self):
        saving = self.chance.random() < 0.35
        self.user.path = self.folder / "saved.slp" if saving else self.chance.choice(self.files)
        self.user.answers = [self.chance.choice([Button.Discard, Button.Cancel])]
        self.user.action("Save as" if saving else "Open").trigger()

    def close(self):
        self.user.quit()
        self.user.launch()


def check_agreement(user):
    """The line, the numbers and the data on show are of one moment of one run."""
    frame = user.session.frame
    if user.player.settled:
        assert frame.experiment.dataset is user.dataset
        assert frame.experiment.settings == user.settings
    evaluation, figures = frame.evaluation, user.tab.headline.figures.figures
    if evaluation is None:
        assert figures == []
        return
    dataset, problem = frame.experiment.dataset, evaluation.problem
    assert (problem.dataset, evaluation.run.settings) == (dataset, frame.experiment.settings)
    assert all(pinned.problem.dataset is dataset for pinned in frame.pinned.values() if pinned)
    assert np.array_equal(evaluation.model.weights, evaluation.run.weights(evaluation.state))
    model, focus = frame.moment.focused.model, frame.moment.focused.focus
    if 0 < focus.train_count <= len(dataset.y) < 10_000:
        right = (model.predict(dataset.x[focus.rows]) == focus.truth)[: focus.train_count]
        assert percent(right.mean()) in [value for value, _meaning in figures]
    if dataset.is_planar and frame.moment.neuron is not None:
        (slopes,), (offsets,) = model.boundaries()
        canvas = user.tab.stage.canvas
        for label in canvas.marks.labels:
            assert label.title != "the neuron" or frame.moment.boundary.text in label.detail
        if len(slopes) == 2 and (canvas.marks.unit == 1).all() and np.abs(slopes).max() < 1e200:
            ends, reach = drawn(user, "learned"), np.abs(canvas.box.viewRange()).max()
            assert (
                np.abs(ends @ slopes + offsets)
                <= 1e-9 * (np.abs(slopes).sum() * reach + abs(offsets))
            ).all()


def check_replay(user):
    if (
        evaluation := user.evaluation
    ) and evaluation.state.step * evaluation.problem.step_cost < 3e7:
        run = evaluation.run
        again = Run(run.problem, run.settings, run.course).train(until=evaluation.state.step)
        assert np.array_equal(again.buffer, evaluation.state.buffer)


class WorkGuard:
    """Work is never replaced, nor the window closed on it, without a question."""

    def __init__(self, user):
        self.user, self.window = user, user.window
        self.asked = len(user.messages)
        self.at_stake = [
            (document, document.origin) for document in self.documents() if self.is_work(document)
        ]

    def documents(self):
        return [workspace.session.document for workspace in self.window.workspaces.values()]

    @staticmethod
    def is_work(document):
        """Told from the edits that were made, not from the document's own opinion."""
        origin = document.origin
        edits = [title for title, before in document.undo_stack.done if before.origin is origin]
        edited_points = origin.lesson is None and any(map(POINT_EDIT.fullmatch, edits))
        return document.unsaved and bool(origin.path or edited_points)

    def check(self):
        if len(self.user.messages) == self.asked:
            for document, origin in self.at_stake:
                assert self.user.window is self.window
                assert document.origin is origin or self.left_as_saved(document, origin), [
                    title for title, _ in document.undo_stack.done[-9:]
                ]

    @staticmethod
    def left_as_saved(document, origin):
        """A step that was under way may first have led back to the saved moment."""
        _, left = document.undo_stack.done[-1]
        mark = left.number, left.progress.position, left.progress.course.stopped_at
        return left.origin is origin and mark == origin.saved


def walk(user, monkey, actions, has_erred):
    checked = 0
    for number in range(actions):
        guard = WorkGuard(user)
        monkey.act()
        guard.check()
        if user.tab:
            check_agreement(user)
            checked += user.evaluation is not None
        if number % 500 == 499:
            gc.collect()  # The fixture has turned the collector off.
        if number % 50 == 49:
            wait(lambda: user.tab)
            user.press("Shift+F5")
            wait(lambda: user.player.settled)
            check_agreement(user)
            check_replay(user)
            if has_erred():
                pytest.fail(f"An error or a warning by action {number}.")
    assert checked > actions / 3


def test_monkey(user, tmp_path, qtlog, request):
    """pytest-qt would tell of an error only after the whole walk, which may take an hour."""

    def has_erred():
        warned = any(not record.ignored for record in qtlog.records)
        return warned or request.node.qt_exception_capture_manager.exceptions

    monkey = Monkey(user, tmp_path, int(os.environ.get("SLP_MONKEY_SEED", "0")))
    walk(user, monkey, int(os.environ.get("SLP_MONKEY_ACTIONS", "1000")), has_erred)
    QApplication.clipboard().clear()
