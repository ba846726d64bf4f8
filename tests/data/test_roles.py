"""Which column is the label, which are left out, and what the model makes of the rest."""

from dataclasses import replace

import numpy as np
import pytest

from slp_gui.core.errors import InputError
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings
from slp_gui.data import editing
from slp_gui.data.tables.building import account, build
from slp_gui.data.tables.formats import table_from_text
from slp_gui.data.tables.label import guess_label
from slp_gui.data.tables.matching import with_test_set
from slp_gui.data.tables.roles import Roles, label_from_text, roles_for, sure_label, with_label
from slp_gui.data.tables.table import Reading

KINDS = {
    "real": lambda r, n: r.normal(size=n).round(2),
    "age": lambda r, n: r.integers(18, 90, n),
    "flag": lambda r, n: r.integers(0, 2, n),
    "1or2": lambda r, n: r.integers(1, 3, n),
    "grade": lambda r, n: r.integers(3, 9, n),
    "yes": lambda r, n: r.choice(["yes", "no"], n),
    "vote": lambda r, n: r.choice(["y", "n", "?"], n, p=[0.45, 0.45, 0.1]),
    "party": lambda r, n: r.choice(["owls", "larks"], n),
    "colour": lambda r, n: r.choice(["red", "green", "blue"], n),
    "code": lambda r, n: r.choice(["K1", "K2", "K3"], n),
    "seats": lambda r, n: r.choice(["2", "3", "many"], n),
    "count": lambda r, n: np.arange(n),
    "staff": lambda r, n: np.cumsum(r.integers(1, 5, n)),
    "name": lambda r, n: [f"Person {i}" for i in r.permutation(n)],
    "ticket": lambda r, n: [f"{'PC ' * (i % 4 == 0)}{r.integers(1e5, 1e6)}" for i in range(n)],
    "split": lambda r, n: r.choice(["train", "test"], n),
    "sparse": lambda r, n: np.where(r.random(n) < 0.8, "", r.choice(["A", "B"], n)),
}


def made(*columns, rows=60):
    """Each column is `heading:kind`, or a bare kind in a table without a header."""
    random, names = np.random.default_rng(1), [c.rpartition(":")[0] for c in columns]
    values = [KINDS[column.rpartition(":")[2]](random, rows) for column in columns]
    lines = [",".join(map(str, row)) for row in zip(*values, strict=True)]
    return table_from_text("t", "\n".join([",".join(names)] * any(names) + lines))


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ("sky:colour wind:code ride:yes", 2),
        ("Branch:colour Years:age Renewed:flag", 2),
        ("age:age smoker:yes drug:colour", 2),
        ("survived:flag tier:grade class:colour", 0),
        ("mood:real churn:flag promoted:flag band:colour", 1),
        ("default:yes balance:real y:yes", 2),
        ("Gender:party Income:real Loan_Status:yes", 2),
        ("Private:yes a:real b:real", 0),
        ("width:real kind:colour split:split", 1),
        ("party vote vote vote", 0),
        ("code real colour 1or2", 3),
        ("grade real real", 0),
        ("count party real real", 1),
        ("flag real real party", 3),
        # Where another column is as likely, there is a question.
        ("mood:real left:flag band:colour", None),
        ("Years:age Resigned:yes Team:colour Tenure:age", None),
        ("Class:colour miles:real satisfied:yes", 0),
        ("sex:party Class:colour miles:real satisfied:yes", None),
        ("bill:real sex:party size:grade", None),
        ("sex:party a:real target:real", None),
        ("party real code yes", None),
    ],
)
def test_the_label_is_told_or_asked_for(columns, label):
    assert guess_label(made(*columns.split())).label == label


def test_the_question_names_the_candidates_and_the_option():
    with pytest.raises(InputError, match=r"could be “Resigned”, “Team”\. Choose it with --label"):
        sure_label(made("Years:age", "Resigned:yes", "Team:colour", "Tenure:age"))


def test_what_cannot_teach_anything_is_left_out_and_named():
    table = made(
        *(":count", "Unnamed: 0.1:count", "StaffNumber:staff", "Name:name", "Ticket:ticket"),
        *("Cabin:sparse", "part:split", "Age:age", "Seats:seats", "Sex:party", "Survived:flag"),
    )
    dataset, use = build(table, roles_for(table, sure_label(table)))
    assert dataset.features == ("Age", "Seats", "Sex")
    assert dataset.categories == ((), ("2", "3", "many"), ("larks", "owls"))
    assert len(use.unused) == 7
    assert "Left out: Cabin (mostly empty)." in account(dataset, use, 5)


@pytest.mark.parametrize(
    ("names", "rows", "kept"),
    [("is_green,is_ripe", 24, False), ("sky,ride", 24, True), ("alive,survived", 60, False)],
)
def test_a_column_that_only_repeats_the_label(names, rows, kept):
    text = f"width,{names}\n" + "".join(f"{n % 7}.5,{n % 2},{1 - n % 2}\n" for n in range(rows))
    assert (1 in roles_for(table_from_text("t", text), 2).features) == kept


GAPPED = "size,town,kind\n1,Aa,x\n3,bb,y\n,aa ,x\n8,?,y\nlots,Aa,x\n100,Cc,y\n5,Cc,\n"


def test_categories_are_one_hot_and_gaps_are_filled_from_the_training_rows_alone():
    table = replace(table_from_text("t", GAPPED), test_count=2)
    dataset, use = build(table, Roles(2, (0, 1)))
    assert (dataset.test_count, dataset.skipped, dataset.gap_counts) == (
        1,
        1,
        {"size": 2, "town": 1},
    )
    problem = Problem(dataset, Settings(scale="standard"))
    assert problem.features.names == ("size", "town=Aa", "town=bb", "town=Cc")
    expected = [
        [1, 1, 0, 0],
        [3, 0, 1, 0],
        [3, 1, 0, 0],
        [8, 1, 0, 0],
        [3, 1, 0, 0],
        [100, 0, 0, 1],
    ]
    assert problem.values.tolist() == expected
    assert problem.fed(problem.rows)[:, 1:4].tolist() == [row[1:] for row in expected]
    assert "such as “lots”" in use.notes[0]
    skipping = build(table, Roles(2, (0, 1), skip_gaps=True))[0]
    assert skipping.lines.tolist() == [2, 3, 7]


def test_a_threshold_makes_a_label_and_a_type_can_be_changed():
    table = made("year:grade", "seats:seats", "price:real")
    label, threshold = label_from_text(table, "price ≥ 0.5")
    dataset, _ = build(table, Roles(label, (0, 1), threshold, frozenset({0, 1})))
    assert dataset.classes == ("< 0.5", "≥ 0.5")
    assert np.array_equal(dataset.y, table.columns[2].values >= 0.5)
    assert dataset.categories == (tuple("345678"), ())
    assert list(dataset.gap_counts) == ["seats"]


def test_another_label_keeps_what_the_user_chose():
    table = made("id:count", "a:real", "b:real", "c:colour", "kind:yes")
    chosen = replace(roles_for(table, 4), features=(0, 2, 3))
    assert with_label(table, 3, chosen).features == (0, 2, 4)


def test_a_second_file_is_the_test_set_whatever_its_order_and_spelling():
    table, roles = table_from_text("t", GAPPED), Roles(2, (0, 1))

    def joined(text):
        test = table_from_text("u", text, Reading(expected=("size", "town", "kind")))
        return build(with_test_set(table, roles, test), roles)[0]

    for text in ("KIND,town,size\nX.,BB,7\ny,Dd,9\n", "7,bb,x\n9,Dd,y\n"):
        dataset = joined(text)
        assert (dataset.test_count, dataset.classes) == (2, ("x", "y"))
        assert (dataset.x[-2:].tolist(), dataset.y[-2:].tolist()) == ([[7, 1], [9, 3]], [0, 1])
    with pytest.raises(InputError, match="no column “kind”"):
        joined("size,town\n1,Aa\n")
    with pytest.raises(InputError, match="training rows' classes"):
        joined("size,town,kind\n1,Aa,0\n")


def test_editing_points_keeps_the_test_set_apart():
    table = replace(table_from_text("t", "1,2,a\n3,5,b\n5,6,a\n9,8,b\n"), test_count=2)
    dataset = editing.added(build(table, Roles(2, (0, 1)))[0], np.array([[0.0, 0.0]]), 1)
    assert dataset.x[-dataset.test_count :, 0].tolist() == [5, 9]
    assert editing.erased(dataset, np.array([0, 4])).test_count == 1
