import pytest
from hypothesis import given
from hypothesis import strategies as st

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import exact, parse_number, percent, short, split_list
from slp_gui.core.settings import SETTINGS, Settings


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-4", 1e-4),
        ("0.001", 0.001),
        ("0,001", 0.001),
        (" −1,5 ", -1.5),
        (",5", 0.5),
        ("1,5E3", 1500),
        ("1.500", 1.5),
        ("1 000", 1000),
        ("1,000,000", 1e6),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["1,000", "1.000", "1e3", "1 000"])
def test_where_a_whole_number_is_due_separators_group_thousands(text):
    assert SETTINGS["epochs"].limit.parse(text) == 1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a number"),
        ("nan", "not a number"),
        ("1_0", "not a number"),
        ("1e999", "too large"),
        ("1,500", "write 1500 or 1.500"),
    ],
)
def test_bad_numbers_are_refused_with_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_number(text)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_exact_text_reads_back(value):
    assert parse_number(exact(value)) == value


@pytest.mark.parametrize(
    "text", ["0.5,-1,2", "0.5, -1, 2", "(0.5 -1 2)", "0,5; -1; 2", "0,5, -1, 2"]
)
def test_lists_of_numbers(text):
    assert [parse_number(item) for item in split_list(text)] == [0.5, -1, 2]


def test_numbers_for_reading():
    assert [short(v) for v in (-0.0, 100000.4, -1.23456e-7, 2e12)] == [
        "0",
        "100000",
        "−1.235e−7",
        "2e12",
    ]
    assert [percent(v) for v in (1, 0.999999, 0.5)] == ["100%", "99.99%", "50%"]


@pytest.mark.parametrize(
    "bad",
    [
        {"learning_rate": 0},
        {"epochs": 1.5},
        {"seed": True},
        {"bias_value": float("nan")},
        {"order": "x"},
        {"classes": ("a", "a")},
        {"start": (1e60,)},
    ],
)
def test_settings_are_always_valid(bad):
    with pytest.raises(InputError):
        Settings(**bad)
