"""A real table through the window, from the file to an answer."""

import csv

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from slp_gui.core.numbers import percent
from tests.ui.driver import LEFT, accept, cells, wait
from tests.ui.reading import faults

ROWS = (
    "\n"
    + "Years,Resigned,Team,Commute,Tenure\n"
    + "".join(
        f"{20 + n * 7 % 41},{'yes' if (n % 3 == 0) != (n % 13 == 0) else 'no'},"
        f"{('red', 'blue', 'grey')[n % 3]},{'' if n % 10 == 4 else n % 9 / 2},{n * 5 % 37}\n"
        for n in range(120)
    )
)


def opened(user, tmp_path):
    (tmp_path / "staff.csv").write_text(ROWS)
    asked = []

    def answer(preview):
        wait(lambda: "Which column" in preview.report.toPlainText())
        asked.append(preview.open_button.isEnabled())
        user.click("Resigned")
        wait(lambda: preview.loaded)
        asked.append(faults(preview))
        accept(preview)

    user.open(tmp_path / "staff.csv", answer).finish()
    assert asked == [False, []]
    return user.page("Result")


def test_an_unsure_label_is_asked_for_and_the_run_starts_sensibly(user, tmp_path):
    page, settings, result = opened(user, tmp_path), user.settings, user.evaluation
    assert (settings.algorithm, settings.multiclass, settings.held_out) == (
        "logistic",
        "joint",
        0.25,
    )
    assert user.text("Held-out share") == "25%"
    assert (percent(20 / 31), "by always saying no") in user.tab.headline.figures.figures
    assert "Commute (12)" in user.text("Left out and filled")
    (_, _, no_yes), (_, yes_no, yes_yes) = cells(page.mix_ups.table)
    assert int(no_yes) + int(yes_no) == result.test.wrong
    precision, recall = (int(yes_yes) / (int(yes_yes) + int(n)) for n in (no_yes, yes_no))
    assert cells(page.mix_ups.shares)[1] == ["yes", percent(precision), percent(recall)]
    name, influence = page.ranked.bars.bars[0]
    assert (name, influence > 0) == ("Team=red", True)
    assert user.choose("Try Team", "red").text("Answer").startswith("yes, ")
    assert user.choose("Try Team", "blue").text("Answer").startswith("no, ")


def test_the_confusion_leads_to_its_rows_which_sort_and_export(user, tmp_path):
    view = opened(user, tmp_path).mix_ups.table
    count = int(cells(view)[0][1])
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 1)).center())
    rows = user.find("Points")
    assert [row[1:3] + row[4:5] for row in cells(rows)] == [["no", "no", "yes"]] * count
    header = rows.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(10, 8))
    lines = [int(row[0]) for row in cells(rows)]
    assert lines == sorted(lines, reverse=True)
    user.path = tmp_path / "rows.csv"
    user.click("Export…").settle()
    exported = list(csv.DictReader(user.path.read_text("utf-8-sig").splitlines()))
    assert [int(row["line"]) for row in exported] == lines
    for row in exported:
        own = ROWS.split("\n")[int(row["line"]) - 1].split(",")
        assert (row["Years"], row["Team"], row["predicted"]) == (own[0], own[2], "no")


def test_any_two_columns_are_plotted_and_the_model_stays(user, tmp_path):
    opened(user, tmp_path)
    run = user.run
    user.choose("Plot across", "Tenure").settle().choose("Plot up", "Years").settle()
    assert user.run is run
    places = user.session.frame.moment.positions
    assert places.tolist() == user.dataset.x[run.problem.rows][:, [3, 0]].tolist()
    assert not user.tab.stage.canvas.marks.lines["learned"].isVisible()


def test_the_columns_can_be_changed_later_and_undone(user, tmp_path):
    opened(user, tmp_path)
    (tmp_path / "later.csv").write_text("\n".join(ROWS.split("\n")[1:12]))

    def change(preview):
        def then(name, value):
            user.choose(name, value)
            wait(lambda: preview.loaded)

        wait(lambda: preview.loaded)
        then("Role of Years", "Unused")
        then("Type of Commute", "Category")
        then("Gaps", "Skip rows with gaps")
        user.choose("Label", "Tenure")
        wait(lambda: "too many" in preview.report.toPlainText() or preview.loaded)
        user.type("Threshold", "10", enter=False).find("Report").setFocus()
        user.path = tmp_path / "later.csv"
        user.click("Test set…")
        accept(preview)

    user.on_dialog = change
    data = user.click("Edit…").settle().dataset
    assert (data.features, data.classes) == (("Resigned", "Team", "Commute"), ("< 10", "≥ 10"))
    assert (len(data.y), data.test_count, len(data.categories[2])) == (117, 9, 9)
    assert user.press("Ctrl+Z").settle().dataset.label == "Resigned"


def test_typed_rows_and_a_file_are_predicted_and_the_model_is_copied_as_code(user, tmp_path):
    opened(user, tmp_path)
    seen = []

    def ask(dialog):
        QTest.keyClicks(dialog.text, "30,red,,5")
        wait(lambda: dialog.prediction)
        seen.extend([cells(dialog.table)[0][0], dialog.notes.toPlainText()])
        user.path = tmp_path / "staff.csv"
        user.click("Choose a file…")
        wait(lambda: dialog.prediction)
        seen.append(dialog.prediction.answers.classes)

    user.on_dialog = ask
    user.menu("Predict").activate()
    assert seen[0] == "yes"
    assert "Commute: 1 gap filled" in seen[1]
    assert seen[2] == [
        user.dataset.classes[k] for k in user.evaluation.model.predict(user.dataset.x)
    ]
    user.choose("Copy as code", "Python")
    exec(QApplication.clipboard().text(), names := {})
    assert names["predict"]({"Years": 30, "Team": "RED", "Commute": None, "Tenure": "5"}) == "yes"
    QApplication.clipboard().clear()
