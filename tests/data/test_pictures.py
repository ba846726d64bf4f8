import shutil

import numpy as np
import pytest
from PIL import Image

from slp_gui.cli.main import main
from slp_gui.core.errors import InputError
from slp_gui.data.images.sets import ImageSource, mnist, proposed_source, read_images
from tests.samples import idx, image_arrays, picture_folder


def test_a_folder_and_its_zip_are_the_same_set(tmp_path):
    folder = picture_folder(tmp_path)
    (folder / "flat" / "notes.txt").write_text("no picture")
    (folder / "flat" / "._0.png").write_text("what macOS leaves")
    (folder / "flat" / "broken.png").write_text("no picture")
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "bars")
    loose, zipped = (read_images(ImageSource(path)) for path in (folder, tmp_path / archive))
    assert (loose.classes, loose.y.tolist()) == (("flat", "upright"), [0] * 6 + [1] * 6)
    assert (loose.image_shape, loose.skipped) == ((28, 28), 1)
    assert np.array_equal(loose.x, zipped.x)
    assert proposed_source(folder, loose).invert


def test_a_test_folder_is_the_test_set(tmp_path):
    for part in ("Test", "train"):
        shutil.move(picture_folder(tmp_path), tmp_path / part)
    dataset = read_images(ImageSource(tmp_path, side=16))
    assert (dataset.test_count, len(dataset.y), dataset.image_shape) == (12, 24, (16, 16))


@pytest.mark.parametrize("kind", ["L", "RGB", "P", "16 bits", "transparent", "turned"])
def test_a_picture_is_the_same_however_it_is_saved(kind, tmp_path):
    pixels = np.full((8, 6), 255, np.uint8)
    pixels[1:3, :4] = 0
    image, exif = Image.fromarray(pixels), Image.Exif()
    if kind == "16 bits":
        image = Image.fromarray(pixels.astype(np.uint16) * 257)
    elif kind == "transparent":
        image = Image.fromarray(np.dstack([0 * pixels, 255 - pixels]))
    elif kind == "turned":
        image, exif[0x0112] = image.transpose(Image.Transpose.ROTATE_90), 6
    else:
        image = image.convert(kind)
    for name in "ab":
        (tmp_path / name).mkdir()
        image.save(tmp_path / name / "1.png", exif=exif)
    assert np.array_equal(read_images(ImageSource(tmp_path)).x[0], pixels.ravel())


def test_one_subfolder_is_no_set(tmp_path):
    shutil.rmtree(picture_folder(tmp_path) / "flat")
    with pytest.raises(InputError, match="a subfolder of pictures for each class"):
        read_images(ImageSource(tmp_path / "bars"))


def test_idx_floats_and_a_column_of_labels(tmp_path):
    pixels, labels = image_arrays()
    head = bytearray(idx(pixels)[:16])
    head[2] = 0x0D
    (tmp_path / "train-images-idx3").write_bytes(head + (pixels / 255).astype(">f4").tobytes())
    (tmp_path / "train-labels-idx2").write_bytes(idx(labels[:, None]))
    dataset = read_images(ImageSource(tmp_path))
    assert np.array_equal(dataset.x, pixels.reshape(30, -1))
    assert np.array_equal(dataset.y, labels)


def test_the_command_line_predicts_pictures_and_arrays(tmp_path, capsys):
    model, digits = str(tmp_path / "model.slp"), mnist()
    options = "--classes all --multiclass joint --inputs edges --normalise --epochs 1 --init zeros"
    assert (
        main(["train", "mnist", *options.split(), "--algorithm", "averaged", "--save", model]) == 0
    )
    images = digits.x[60_000:60_008].reshape(8, 28, 28)
    np.savez(tmp_path / "new.npz", images=images)
    Image.fromarray(255 - images[0]).resize((112, 112)).save(tmp_path / "seven.jpg")
    capsys.readouterr()
    assert main(["predict", model, str(tmp_path / "new.npz")]) == 0
    assert capsys.readouterr().out.split() == ["predicted", *"72104149"]
    assert main(["predict", model, str(tmp_path / "seven.jpg")]) == 0
    assert capsys.readouterr().out.split() == ["predicted", "7"]
