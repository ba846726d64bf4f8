"""From a file to a data set, guesses included, beside `pandas.read_csv` with its defaults."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from slp_gui.data.tables.building import build
from slp_gui.data.tables.roles import roles_for, sure_label
from slp_gui.data.tables.table import Table
from slp_gui.experiment.opening import open_path
from tests.benchmarks.timing import row, side_by_side, table

RANDOM = np.random.default_rng(0)


def numbers(rows, columns, decimals=4):
    frame = pd.DataFrame(RANDOM.normal(size=(rows, columns)).round(decimals)).add_prefix("f")
    return frame.assign(label=RANDOM.choice(["yes", "no"], rows))


def mixed(rows):
    """An ID, names, categories, whole numbers and gaps."""
    frame = numbers(rows, 4)
    frame.loc[RANDOM.random(rows) < 0.1, "f0"] = np.nan
    towns = [f"town {number}" for number in range(12)]
    others = {f"c{n}": RANDOM.choice(towns[: 2 + 3 * n], rows) for n in range(4)}
    names = [f"Person, number {number}" for number in range(rows)]
    ages = RANDOM.integers(18, 90, rows)
    return pd.DataFrame({"id": range(rows), "name": names, "age": ages, **others}).join(frame)


def with_gaps(rows, columns):
    frame = numbers(rows, columns)
    gaps = RANDOM.random(frame.shape) < [*[0.05] * columns, 0]
    return frame.mask(gaps)


def pixels(rows):
    values = RANDOM.integers(0, 256, (rows, 784)) * (RANDOM.random((rows, 784)) < 0.2)
    return pd.DataFrame(values).add_prefix("pixel").assign(label=RANDOM.integers(0, 10, rows))


def ours(path):
    opened = open_path(path)
    if isinstance(opened, Table):
        build(opened, roles_for(opened, sure_label(opened)))


def main():
    tables = {
        "narrow, 1,000,000 × 2": lambda: numbers(1_000_000, 2),
        "wide, 100,000 × 100": lambda: numbers(100_000, 100),
        "17 digits, 100,000 × 20": lambda: numbers(100_000, 20, 17),
        "mixed, 300,000 × 12": lambda: mixed(300_000),
        "gaps in every column, 200,000 × 10": lambda: with_gaps(200_000, 10),
        "pixels, 20,000 × 784": lambda: pixels(20_000),
    }
    table("table", "ours", "pandas", "ratio (goal 2.5)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for title, make in tables.items():
            make().to_csv(path, index=False)
            own, peer = side_by_side(lambda: ours(path), lambda: pd.read_csv(path), rounds=3)
            row(title, f"{own:.2f} s", f"{peer:.2f} s", f"{own / peer:.1f} ×")


if __name__ == "__main__":
    main()
