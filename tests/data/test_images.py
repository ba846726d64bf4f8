import gzip
import hashlib
import struct

import numpy as np
import pytest

from slp_gui.core.errors import InputError
from slp_gui.data.images.handwriting import normalised
from slp_gui.data.images.sets import ImageSource, checksum, mnist, read_images
from tests.samples import idx, idx_folder, image_arrays

PIXELS, LABELS = image_arrays()
IMAGES_FILE, LABELS_FILE = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"


def read(path, **options):
    return read_images(ImageSource(path, **options))


def assert_is_the_sample(dataset, test_count):
    assert (dataset.image_shape, dataset.classes, dataset.test_count) == (
        (5, 7),
        ("0", "1", "2"),
        test_count,
    )
    assert (dataset.x.dtype, len(dataset.y)) == (np.uint8, 30 + test_count)
    assert np.array_equal(dataset.x[:30], PIXELS.reshape(30, -1))
    assert np.array_equal(dataset.y[:30], LABELS)


def test_all_of_mnist_ships_unchanged():
    digits = mnist()
    parts = np.split(digits.x.reshape(-1, 28, 28), [60_000]) + np.split(
        digits.y.astype(np.uint8), [60_000]
    )
    assert [hashlib.md5(idx(part)).hexdigest()[:12] for part in parts] == [
        "6bbc9ace898e",
        "2646ac647ad5",
        "a25bea736e30",
        "27ae3e4e0951",
    ]
    assert digits.test_count == 10_000


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "rename",
    [
        str,
        str.upper,
        lambda n: n + ".txt",
        lambda n: n.replace("-idx", ".idx") + ".gz",
        lambda n: f"{n}/{n}",
        lambda n: hashlib.md5(n.encode()).hexdigest(),
    ],
)
def test_idx_files_are_known_by_their_content(tmp_path, packed, rename):
    folder = tmp_path / "set"
    for file in idx_folder(tmp_path / "plain", packed).iterdir():
        (folder / rename(file.name)).parent.mkdir(parents=True, exist_ok=True)
        (folder / rename(file.name)).write_bytes(file.read_bytes())
    (folder / "other.tar.gz").write_bytes(b"\x1f\x8b broken")
    (folder / f"{IMAGES_FILE}.md5").write_text("0123")
    (folder / "README.md").write_text("About this set")
    assert_is_the_sample(read(folder), 12)
    assert checksum(read(folder)) == checksum(read(tmp_path / "plain"))


def test_packed_and_unpacked_copies_count_once_and_one_file_opens_its_set(tmp_path):
    for file in list(idx_folder(tmp_path).iterdir()):
        file.with_name(file.name + ".gz").write_bytes(gzip.compress(file.read_bytes()))
    assert_is_the_sample(read(tmp_path / LABELS_FILE), 12)


def test_of_several_sets_in_a_folder_the_chosen_files_opens(tmp_path):
    for file in list(idx_folder(tmp_path).iterdir()):
        part = image_arrays(9 + ("train" in file.name), (4, 4))["labels" in file.name]
        file.with_name(f"letters-{file.name}").write_bytes(idx(part))
    assert_is_the_sample(read(tmp_path / IMAGES_FILE), 12)
    with pytest.raises(InputError, match="several image sets"):
        read(tmp_path)


def test_transposing(tmp_path):
    dataset = read(idx_folder(tmp_path), transpose=True)
    assert np.array_equal(dataset.x[3].reshape(dataset.image_shape), PIXELS[3].T)


BAD_FILES = {
    "cut short: its header claims 1,050 bytes but it holds 84": (IMAGES_FILE, idx(PIXELS)[:100]),
    "damaged or cut short": (IMAGES_FILE, idx(PIXELS, packed=True)[:300]),
    "ends inside its header": (IMAGES_FILE, idx(PIXELS)[:9]),
    "has 30 images but .* has 29 labels": (LABELS_FILE, idx(LABELS[:29])),
    "claims 3,136.0 GB": (IMAGES_FILE, struct.pack(">4I", 0x803, 4_000_000_000, 28, 28)),
    "web page": (IMAGES_FILE + ".gz", b"\n<!DOCTYPE html><html>Not found"),
    "holds more than its header claims": (LABELS_FILE, idx(LABELS) + b"\0"),
    "differ in size": (IMAGES_FILE, idx(image_arrays(30, (4, 4))[0])),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_idx_file_is_named_with_its_fault(tmp_path, cause):
    name, content = BAD_FILES[cause]
    (idx_folder(tmp_path) / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path)


@pytest.mark.parametrize(
    "arrays",
    [
        {"x_train": PIXELS, "y_train": LABELS, "x_test": PIXELS[:4], "y_test": LABELS[:4]},
        {"X_train": PIXELS[..., None] / 255, "Y_train": np.eye(3)[LABELS]},
        {"train_images": np.stack([PIXELS] * 3, axis=3), "train_labels": LABELS[:, None]},
        {"images": np.asfortranarray(PIXELS.astype(">i4")), "labels": LABELS.astype(str)},
    ],
)
def test_npz(tmp_path, arrays):
    np.savez_compressed(tmp_path / "set.npz", **arrays)
    assert_is_the_sample(read(tmp_path / "set.npz"), 4 * ("x_test" in arrays))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("The file was unpickled",)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"x_train": np.array([Trap()]), "y_train": LABELS}, "pickled Python objects"),
        ({"x_train": PIXELS, "y_train": LABELS[1:]}, "counts do not match"),
        ({"x_train": PIXELS * np.nan, "y_train": LABELS}, "must lie from 0 to 255"),
        ({"pictures": PIXELS}, "needs x_train and y_train; it has only one array"),
    ],
)
def test_a_bad_npz_is_named_with_its_fault(tmp_path, arrays, cause):
    np.savez(tmp_path / "set.npz", **arrays)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "set.npz")


@pytest.mark.parametrize(
    ("heading", "shape"), [("pixel{n}", (4, 4)), ("{r}x{c}", (5, 7)), ("", (14, 14))]
)
def test_a_table_of_label_and_pixels(tmp_path, heading, shape):
    pixels, labels = image_arrays(shape=shape)
    names = [
        "label",
        *(heading.format(n=n, r=r + 1, c=c + 1) for n, (r, c) in enumerate(np.ndindex(shape))),
    ]
    rows = np.column_stack([labels, pixels.reshape(30, -1)])
    np.savetxt(
        tmp_path / "t.csv", rows, "%d", ",", header=",".join(names) * bool(heading), comments=""
    )
    dataset = read(tmp_path / "t.csv")
    assert (dataset.image_shape, dataset.x.dtype) == (shape, np.uint8)
    assert np.array_equal(np.column_stack([dataset.y, dataset.x]), rows)


def test_a_drawing_is_received_the_same_wherever_and_however_large_it_is():
    seven = np.array([[0, 0], [6, 0], [2, 10]])
    small, large = (
        normalised([(seven * size + at).tolist()], (28, 28)) for size, at in ((2, 3), (25, 90))
    )
    assert np.abs(small.astype(int) - large).max() <= 1
    assert 20 <= np.count_nonzero(large.any(axis=1)) <= 21
    centre = (np.indices((28, 28)) * large).sum(axis=(1, 2)) / large.sum()
    np.testing.assert_allclose(centre, 14, atol=0.1)
    assert normalised([[(5, 5)]], (28, 28))[14, 14] == 255
