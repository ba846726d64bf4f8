import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save
from tests.samples import curves_of, picture_folder
from tests.ui.driver import LEFT, cells, move


@pytest.fixture
def digits(user):
    return user.press("Ctrl+2").settle()


def all_ten(digits, mode):
    digits.choose("Classes", mode).choose("Algorithm", "Averaged").type("Epochs", "2").click("More")
    return digits.choose("Start from", "Zeros").choose("Order", "Shuffled").finish()


def test_zero_against_one_and_its_heatmap(digits):
    grid, pictures = digits.find("Weight images"), set()
    digits.player.framed.connect(lambda: pictures.add(grid.tiles[0].image.tobytes()))
    digits.click("Train").settle()
    assert (
        digits.result("Accuracy")
        == "Training accuracy 100% (0 mistakes) · test accuracy 99.91% (2 wrong of 2,115). "
        "Always answering “1” gets 53.66% of the test rows."
    )
    weights = digits.evaluation.model.weights[0, :-1].reshape(28, 28)
    assert len(pictures) > 3
    assert np.mean(np.abs(weights) > grid.limit) == pytest.approx(0.01, abs=0.002)
    area = grid.areas()[0]
    move(grid, (area.topLeft() + (area.bottomRight() - area.topLeft()) * (14.5 / 28)).toPoint())
    assert grid.value_under_pointer == f"row 14, column 14: {weights[14, 14]:.4g}"
    digits.choose("Show", "Show change since the start")
    assert grid.tiles[0].image[0, 0] == 0 != weights[0, 0]
    curves = digits.page("Curves")
    digits.settle()
    assert curves.accuracy.plot.lines[1].yData[-1] == pytest.approx(100 * 2113 / 2115)


def test_any_pair_or_one_against_the_rest(digits):
    assert digits.choose("First class", "2").choose("Second class", "3").settings.classes == (
        "2",
        "3",
    )
    assert digits.choose("First class", "3").settings.classes == ("3", "2")
    digits.choose("Classes", "One against the rest").settle()
    assert (digits.evaluation.problem.coding.classes, len(digits.evaluation.problem.train)) == (
        ("rest", "3"),
        60_000,
    )


def test_a_step_shows_the_image_being_added_or_subtracted(digits):
    page = digits.page("Step")
    digits.press("F8").settle()
    before, image, after = page.images.tiles
    assert image.caption == "− 0.1 ×"
    np.testing.assert_allclose(after.image - before.image, -0.1 * image.image / 255, atol=1e-6)


def test_the_pairwise_matrix_enlarges_a_neuron_and_the_inspector_follows(digits):
    grid = all_ten(digits, "All: pairwise vote").find("Weight images")
    assert sum(tile.neuron is not None for tile in grid.tiles) == 45
    QTest.mouseClick(grid, LEFT, pos=grid.areas()[17].center().toPoint())
    digits.settle()
    assert grid.tiles[-1].caption.startswith("3 against 2: 9")
    assert digits.text("Diagnosis").startswith("3 against 2")
    curves = digits.page("Curves")
    digits.settle()
    shown = curves.mistakes.plot.lines[0].yData
    assert np.array_equal(shown, curves_of(digits.run, 17).mistakes)


def test_from_the_confusion_matrix_to_one_images_pixels(digits):
    all_ten(digits, "All: one-vs-rest")
    assert len(digits.find("Weight images").tiles) == 10
    view = digits.click("Mistakes").tab.stage.mistakes
    assert np.trace(view.matrix.counts) == round(10_000 * digits.evaluation.test.accuracy)
    QTest.mouseClick(view.matrix, LEFT, pos=view.matrix.area(4, 9).center().toPoint())
    rows = view.gallery.images.rows
    assert (len(rows), set(digits.dataset.y[rows]), rows.min() >= 60_000) == (
        view.matrix.counts[4, 9],
        {4},
        True,
    )
    digits.settle()
    QTest.mouseClick(
        view.gallery.viewport(),
        LEFT,
        pos=view.gallery.visualRect(view.gallery.images.index(2)).center(),
    )
    assert "Read as 9, labelled 4" in view.explanation.verdict.text()
    expected = digits.evaluation.model.weights[9, :-1] * digits.dataset.x[rows[2]] / 255
    np.testing.assert_allclose(view.explanation.grid.tiles[2].image.ravel(), expected, atol=1e-6)


STROKES = {
    0: [(5 + 4 * np.cos(t), 5 + 5 * np.sin(t)) for t in np.linspace(0, 6.3, 20)],
    1: [(5.5, 0), (5, 5), (4.5, 10)],
    3: [(2, 1), (5, 0), (7, 2), (4, 4.6), (7.5, 6.5), (6.5, 9.3), (4, 10), (1.5, 9)],
    7: [(1, 1), (4, 0.5), (8, 0.5), (6, 5), (4, 10)],
}


def draw(digits, stroke, size=15, corner=20):
    points = (QPoint(round(corner + size * x), round(corner + size * y)) for x, y in stroke)
    digits.click("Clear").drag(*points, on=digits.find("Drawing pad"))


def test_a_small_digit_in_a_corner_reads_like_a_large_one(digits):
    view = all_ten(digits, "All: pairwise vote").click("Deskew").finish().page("Draw")
    for digit, stroke in STROKES.items():
        for size, corner in ((4, 6), (18, 30)):
            draw(digits, stroke, size, corner)
            assert view.answer.name == str(digit)


def test_runs_are_compared_and_swept_on_digits_too(digits):
    page = digits.type("Epochs", "2").menu("Run every algorithm").settle().page("Compare")
    assert ["test " in row[2] for row in cells(page.table)] == [True] * 5
    page = digits.page("Sweep")
    digits.type("Steps", "2").type("Seeds", "1").click("Start sweep").settle()
    assert len(page.sweep.cells("accuracy")) == 4


def test_all_ten_lead_from_the_data_through_pixels_to_edges(digits):
    grid = digits.choose("Classes", "All: joint").settle().find("Weight images")
    assert [tile.image.dtype for tile in grid.tiles] == [np.uint8] * 10
    assert (digits.settings.init, digits.find("Algorithm").currentText()) == ("zeros", "Logistic")
    assert digits.finish().evaluation.test.accuracy >= 0.92
    first_seven = digits.dataset.x[digits.dataset.y == 7][0]
    assert np.array_equal(grid.tiles[7].samples[0].ravel(), first_seven)
    digits.click("Use edge directions").settle().click("Normalise the images").settle()
    assert digits.evaluation.test.accuracy >= 0.993
    assert grid.tiles[0].image.shape == (7, 7, 8)
    draw(digits, STROKES[3])
    page = digits.page("Draw")
    evidence, model = page.explanation.grid.tiles[2].image, digits.evaluation.model
    assert page.answer.name == "3"
    assert evidence.sum() + model.weights[3, -1] == pytest.approx(
        page.explanation.bars.bars[3][2], abs=1e-4
    )
    assert "labelled" in digits.click("Mistakes").tab.stage.mistakes.explanation.verdict.text()
    step = digits.page("Step")
    digits.press("F7").settle()
    assert [tile.image.shape for tile in step.images.tiles] == [(7, 7, 8)] * 3


def test_a_drawing_is_learned_saved_and_undone(digits, tmp_path):
    page = digits.finish().page("Draw")
    assert digits.text("What it knows").startswith("It knows only “0” and “1”")
    draw(digits, STROKES[7])
    assert page.answer.name == "0"
    digits.choose("Its class", "1").click("Learn it").settle()
    assert (page.answer.name, digits.evaluation.test.rows) == ("1", 2115)
    save(digits.tab.session.document.snapshot().experiment, tmp_path / "mine.slp")
    again = load(tmp_path / "mine.slp")
    assert np.array_equal(again.dataset.x, digits.dataset.x)
    assert again.progress.is_replayed_by(again.run())
    assert digits.press("Ctrl+Z").settle().dataset.drawn == 0


def test_a_folder_of_pictures_is_resized_inverted_and_named(user, tmp_path):
    def answer(preview):
        assert "12 images of 28 × 28 pixels in 2 classes" in preview.summary.text()
        user.choose("Size", "16 × 16")
        preview.names.item(0, 0).setText("upright")
        assert preview.trouble.text() == "Each class needs a name of its own."
        preview.names.item(0, 0).setText("lying")
        preview.accept()

    user.on_dialog = answer
    user.window.files.open(picture_folder(tmp_path))
    dataset = user.settle().finish().dataset
    assert (dataset.image_shape, dataset.classes) == ((16, 16), ("lying", "upright"))
    assert (np.median(dataset.x), user.evaluation.test.accuracy) == (0, 1)


@pytest.mark.parametrize(("clash", "verdict"), [(False, True), (True, False)])
def test_decide_examines_a_large_set_only_when_asked(user, tmp_path, clash, verdict):
    pixels = np.random.default_rng(0).integers(0, 100, (2_600, 15, 15)).astype(np.uint8)
    labels = np.arange(len(pixels)) % 2
    pixels[:, 7, 7] = 255 * labels
    if clash:
        pixels[1::200] = pixels[::200]
    np.savez(tmp_path / "set.npz", x_train=pixels, y_train=labels)
    advisor = user.open(tmp_path / "set.npz").choose("Algorithm", "Perceptron").session.advisor
    assert user.settle().session.advisor.advice.diagnosis.separable is None
    user.click("Decide").settle()
    assert (advisor.advice.diagnosis.separable, advisor.advice.could_decide) == (verdict, False)
