import gzip
import io
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import Cancelled, InputError, Unclear
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.data.tables import scanning
from slp_gui.data.tables.building import build
from slp_gui.data.tables.formats import open_table, table_from_text
from slp_gui.data.tables.roles import Roles, roles_for, sure_label
from slp_gui.data.tables.table import Reading

X = [[1.5, -2], [2.25, 3], [0.5, 1200.5], [4, 0.125], [7.5, 6], [-3, 8.5]]
KINDS = ["cat", "dog", "cat", "dog", "dog", "cat"]
ROWS = [f"{a},{b},{kind}" for (a, b), kind in zip(X, KINDS, strict=True)]
BODY = "\n".join(ROWS) + "\n"
CLEAN = "a,b,kind\n" + BODY
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(
        form.format(*line.split(","), n=n or "") + "\n" for n, line in enumerate(text.splitlines())
    )


@pytest.fixture(autouse=True, params=["row by row", "with pandas"])
def _either_way(request, monkeypatch):
    """Large files take another way, which must give the very same."""
    if request.param == "with pandas":
        monkeypatch.setattr(scanning, "LARGE_BYTES", 0)


def table_of(content, tmp_path=None, **options):
    if isinstance(content, str):
        return table_from_text("t", content, Reading(**options))
    (tmp_path / "t").write_bytes(content)
    return open_table(tmp_path / "t", Reading(**options))


def loaded(content, tmp_path=None, skip_gaps=False, **options):
    table = table_of(content, tmp_path, **options)
    roles = replace(roles_for(table, sure_label(table)), skip_gaps=skip_gaps)
    dataset, use = build(table, roles)
    return SimpleNamespace(dataset=dataset, **vars(use))


def assert_is_clean(dataset, features=("a", "b"), skipped=0):
    assert dataset.x.tolist() == X
    assert [dataset.classes[i] for i in dataset.y] == KINDS
    assert (dataset.features, dataset.classes, dataset.skipped) == (
        features,
        ("cat", "dog"),
        skipped,
    )


FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned with spaces": each_line("  {:>8} {:>9}\t{} "),
    "spaces after commas": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "semicolons with points": CLEAN.replace(",", ";"),
    "grouped thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "german thousands": GERMAN.replace("1200,5", "1.200,5"),
    "excel's sep line": "sep=;\n" + GERMAN,
    "title": "My pets, measured in 2024\n\n" + CLEAN,
    "padded title": "My pets,,\nYear,2024,\n,,\n" + CLEAN + ",,\n",
    "comments": "# pets\n% by me, you, them\n" + CLEAN.replace("dog\n", "dog\n# 1,2,old\n", 1),
    "numpy's header": "# a b kind\n" + BODY.replace(",", " "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n"),
    "trailing separators": each_line("{},{},{},"),
    "empty first column": each_line(",{},{},{}"),
    "label first": each_line("{2},{0},{1}"),
    "label in the middle": each_line("{0},{2},{1}"),
    "id, then label": "ID" + each_line("{n},{2},{0},{1}"),
    "pandas' index": each_line("{n},{},{},{}"),
    "r's row names": each_line('"{n}" {} {} "{}"')[3:],
    "notes column": each_line("{},{},note {n},{}"),
    "letter case": CLEAN.replace("dog", "DOG ", 1),
    "other minus signs": CLEAN.replace("-2", "−2").replace("-3", "(3)"),
    "money and per cent": each_line("{}%,${},{}").replace("a%,$b", "a,b").replace("$-", "-$"),
    "single quotes": CLEAN.replace("cat", "'cat'"),
    "windows, with blank lines": CLEAN.replace("\n", "\r\n\r\n"),
    "orange": "kind\ta\tb\tage\nd\tc\tc\tc\nclass\t\t\tmeta\n"
    + each_line("{2}\t{0}\t{1}\t7", BODY),
    "orange in one row": "cD#kind,C#a,b,mC#age\n" + each_line("{2},{0},{1},7", BODY),
    "arff by its specification": "@relation 'my pets'\n@attribute note string\n@attribute a real\n"
    "@attribute born date yyyyMMdd\n@attribute b integer\n@attribute kind {cat,dog}\n@data\n"
    + each_line("'it\\'s 5%, {{ok}}', {0},20010410\t{1},{2},{{2}} % checked", BODY),
    "code fence": f"```csv\n{CLEAN}```\n",
    "arff": "% pets\n@RELATION pets\n@attribute a numeric\n@ATTRIBUTE 'b' REAL\n"
    "@attribute kind {cat, dog}\n\n@DATA\n% rows\n" + BODY.replace("cat", "'cat'"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form):
    assert_is_clean(loaded(FORMS[form]).dataset)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (BODY, (1, 2)),
        ("Pets\n" + BODY, (1, 2)),
        (GERMAN.partition("\n")[2], (1, 2)),
        (each_line("{n},{},{},{}").partition("\n")[2], (2, 3)),
    ],
)
def test_tables_without_a_header(text, columns):
    assert_is_clean(loaded(text).dataset, tuple(f"column {n}" for n in columns))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ("Roë Rârî", "thé")),
        ("utf-8-sig", ("키", "몸무게")),
        ("utf-16", ("키", "Größe")),
        ("cp949", ("꽃받침 길이", "꽃잎 너비")),
        ("cp949", ("키", "몸무게")),
        ("cp1252", ("Größe", "Länge")),
        ("cp1252", ("année", "température °C")),
    ],
)
def test_encodings(tmp_path, encoding, names):
    assert_is_clean(
        loaded(f"{names[0]},{names[1]},kind\n{BODY}".encode(encoding), tmp_path).dataset, names
    )


def test_numbers_as_column_names():
    assert_is_clean(loaded("2023,2024,pet\n" + BODY).dataset, ("2023", "2024"))


def test_the_encoding_can_be_chosen(tmp_path):
    content = f"Ã©,b,kind\n{BODY}".encode("cp1252")
    assert loaded(content, tmp_path).dataset.features[0] == "é"
    assert loaded(content, tmp_path, encoding="cp1252").dataset.features[0] == "Ã©"


@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("header", ["a,b,kind\n", ""])
@pytest.mark.parametrize(
    "bad",
    [
        "NA,1,cat",
        "1,,dog",
        "1,2,",
        "?,?,cat",
        "inf,1,cat",
        "1e999,1,cat",
        "1_0,2,cat",
        "#DIV/0!,2,dog",
        "about 3,2,cat",
        "1,2,3,cat",
        '"1,5",2,cat',
    ],
)
def test_on_request_a_bad_row_is_skipped_counted_and_shown_wherever_it_stands(bad, header, place):
    result = loaded(header + "\n".join([*ROWS[:place], bad, *ROWS[place:]]), skip_gaps=True)
    assert_is_clean(result.dataset, ("a", "b") if header else ("column 1", "column 2"), skipped=1)
    assert result.reasons[0].startswith(f"Line {place + 1 + bool(header)}: ")


@pytest.mark.parametrize(
    "text", [CLEAN + "12.75,1216.125,Total\n", "a,b,kind\ncm,kg,\n" + BODY, CLEAN + "a,b,kind\n"]
)
def test_totals_units_and_repeated_headers_are_no_samples(text):
    assert_is_clean(loaded(text).dataset, skipped=1)


def test_a_gap_in_an_unused_column_drops_no_row():
    table = table_from_text("t", each_line("{},{},{n},{}").replace(",2,", ",NA,"))
    assert_is_clean(build(table, Roles(3, (0, 1), skip_gaps=True))[0])


@pytest.mark.parametrize(
    ("text", "cause", "mark", "first"),
    [
        ("a\tk\n1,234\tx\n2,500\ty\n", "could mean 1.234 or 1234", ",", 1.234),
        ("a;k\n1.234;x\n2.500;y\n", "could mean 1.234 or 1234", ",", 1234),
        ("a;b;k\n1.5;2,5;x\n2.5;3,5;y\n", "different decimal marks", ".", 1.5),
    ],
)
def test_an_open_decimal_mark_is_asked_for(text, cause, mark, first):
    with pytest.raises(Unclear, match=cause):
        loaded(text)
    assert loaded(text, decimal_mark=mark).dataset.x[0, 0] == first


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("10 9 1.0 +1", ("1", "9", "10")),
        ("+ - + -", ("+", "-")),
        ("c10 c2 c2 c10", ("c2", "c10")),
        ("None <=50K =1+1 #1", ("#1", "<=50K", "=1+1", "None")),
    ],
)
def test_classes_are_merged_and_sorted(labels, classes):
    text = "label,a\n" + "".join(f"{name},{n}.5\n" for n, name in enumerate(labels.split() * 2))
    result = loaded(text).dataset
    assert (result.classes, len(result.y)) == (classes, 8)


def test_guesses_look_beyond_the_first_rows_of_a_sorted_file():
    text = "".join(f"{n // 3000},{n * 7 % 13}.5,{n * 11 % 997}\n" for n in range(9000))
    assert loaded(text).dataset.classes == ("0", "1", "2")


def test_coordinates_that_count_up_are_no_row_numbers():
    assert loaded("x,y,label\n1,0,0\n2,1,0\n3,0,1\n4,1,1\n").dataset.features == ("x", "y")
    assert loaded("0 0 0\n0 1 0\n1 0 0\n1 1 1\n").dataset.y.tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("form", "features"),
    [
        ("{n},{v},{kind}", (2,)),
        ("84{n}{n}17,{kind},{v},{v}", (3, 4)),
        ("{age},{kind},{v},{v}", (1, 3, 4)),
        ("{age},{v},{v},{kind}", (1, 2, 3)),
    ],
)
def test_row_and_serial_numbers_are_no_features_but_ages_are(form, features):
    rows = (form.format(n=n + 1, age=30 + n, v=n % 7 / 4, kind="ab"[n % 2]) for n in range(12))
    dataset = loaded("12 3\n" + "\n".join(rows)).dataset
    assert (dataset.features, len(dataset.y)) == (tuple(f"column {n}" for n in features), 12)


def test_sparse_arff():
    text = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {no,yes}\n"
    text += "@data\n{0 1.5, 2 yes}\n{1 2}\n{}\n"
    dataset = loaded(text).dataset
    assert (dataset.x.tolist(), dataset.y.tolist()) == ([[1.5, 0], [0, 2], [0, 0]], [1, 0, 0])


def workbook(far_cell=None):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    for title, factor in (("pets", 1), ("doubled", 2)):
        sheet = book.create_sheet(title)
        for row in [["Pets"], [], [None, "a", "b", "kind"]]:
            sheet.append(row)
        for (a, b), kind in zip(X, KINDS, strict=True):
            sheet.append([None, a * factor, b * factor, kind])
    if far_cell:
        sheet[far_cell] = 1
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def test_xlsx_takes_the_first_sheet_with_a_table_or_the_one_named(tmp_path):
    assert_is_clean(loaded(workbook(), tmp_path).dataset)
    assert loaded(workbook(), tmp_path, sheet="doubled").dataset.x[0, 0] == 3


def test_a_hidden_sheet_is_read_only_if_it_is_named(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook()))
    book["pets"].sheet_state = "hidden"
    book["doubled"]["C6"] = "2,401.0"
    book.save(stream := io.BytesIO())
    assert (loaded(stream.getvalue(), tmp_path).dataset.x / 2).tolist() == X
    assert_is_clean(loaded(stream.getvalue(), tmp_path, sheet="pets").dataset)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def open_document():
    def cell(text):
        kind = "string" if text.isalpha() else "float"
        value = (
            f'office:value-type="{kind}" office:value="{text}"'
            if kind == "float"
            else 'office:value-type="string"'
        )
        return f"<table:table-cell {value}><text:p>{text}</text:p></table:table-cell>"

    rows = ("".join(map(cell, line.split(","))) for line in CLEAN.splitlines())
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:spreadsheet><table:table table:name="s">{body}</table:table>'
            "</office:spreadsheet>",
        }
    )


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CLEAN.encode()),
        zipped({"pets/README": "Pets", "pets/all.csv": CLEAN, "pets/few.csv": CLEAN[:20]}),
        zipped({"pets.xlsx": workbook()}),
        open_document(),
    ],
    ids=["gzip", "zip", "zipped xlsx", "ods"],
)
def test_packed_tables_and_ods(tmp_path, content):
    assert_is_clean(loaded(content, tmp_path).dataset)


def test_npz_and_libsvm(tmp_path):
    np.savez(stream := io.BytesIO(), X=X, y=KINDS)
    assert_is_clean(loaded(stream.getvalue(), tmp_path).dataset, ("feature 1", "feature 2"))
    dataset = loaded("+1 1:0.5 3:2 # first\n-1 qid:3 2:7\n\n+1\n-1 1:1e2").dataset
    assert dataset.x.tolist() == [[0.5, 0, 2], [0, 7, 0], [0, 0, 0], [100, 0, 0]]
    assert (dataset.classes, dataset.lines.tolist()) == (("-1", "1"), [1, 2, 4, 5])


def test_what_arff_declares_is_never_guessed():
    head = "@relation r\n@attribute 'fat \\%' real\n@attribute size {1,2}\n"
    result = loaded(
        head + "@attribute c {NA,hid,hId}\n@data\n1,1,NA\n2,2,hid\n?,?,hId,{3}\n4,1,?\n"
    )
    data = result.dataset
    assert (data.features, data.categories) == (("fat %", "size"), ((), ("1", "2")))
    assert (data.classes, data.skipped) == (("hId", "hid", "NA"), 1)
    assert data.gap_counts == {"fat %": 1, "size": 1}
    assert result.notes == ("The rows' weights are not used.",)


@pytest.mark.parametrize(("header", "first"), [("a,b,kind\n", 2), ("", 1), ("12,2,ash,birch\n", 2)])
def test_a_first_sample_of_a_rare_class_is_no_header(header, first):
    text = "0.5,9,rare\n" + BODY * 2
    if header[:2] == "12":
        text, header = each_line("{},{},3,{}", text), "13,3,ash,birch\n"
    dataset = loaded(header + text).dataset
    assert dataset.classes == ("cat", "dog", "rare")
    assert dataset.lines.tolist() == list(range(first, first + 13))


def test_a_cell_may_span_lines_and_rows_keep_their_own_lines():
    dataset = loaded(each_line('{},{},"Flat {n}, High St, Soho\nLondon, UK",{}')).dataset
    assert_is_clean(dataset)
    assert dataset.lines.tolist() == [3, 5, 7, 9, 11, 13]


def test_a_grouped_thousand_beside_hundreds_is_a_thousand():
    assert loaded('a,k\n"1,718",x\n902,y\n"2,500",x\n').dataset.x[:, 0].tolist() == [
        1718,
        902,
        2500,
    ]


REFUSED = {
    "is empty": b"\n\n",
    "no rows below": b"a,b,kind\n",
    "no row has more than one cell": b"1\n0\n1\n",
    "only the labels in “x”": b'"","x"\n'
    + b"".join(b'"%d",%d\n' % (n + 1, n % 2) for n in range(9)),
    "web page": b"<!DOCTYPE html><html>1,2",
    "not text|not a text table": bytes(range(256)),
    "Line 3 opens a quote": CLEAN.replace("dog", '"dog', 1).encode(),
    "No column is a label": "".join(f"{n}.5,{n}.25\n" for n in range(50)).encode(),
    "over 1,048,576 characters": b"1," * 1_000_000,
    "is damaged": b"\x1f\x8b",
    "locked, or is no readable workbook": b"\xd0\xcf\x11\xe0",
    "Pickles can run code": gzip.compress(b"\x80\x02]q"),
    "a MATLAB file": b"MATLAB 5.0 MAT-file",
    "a Parquet file": b"PAR1\x15",
    "is JSON": b'[{"a": 1, "kind": "cat"}]',
    "of the type relational": b"@relation r\n@attribute bag relational\n@data\n",
    "Line 2 of t is not in LIBSVM": b"1 1:2\n1 2:x\n-1 1:1\n",
    "damaged or cut short": workbook()[:500],
    "spans over": workbook("XFD1048576"),
    "holds no table": zipped({"a.png": "a", "b.png": "b"}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_no_table_is_refused_with_its_cause(tmp_path, cause):
    with pytest.raises(InputError, match=cause):
        loaded(REFUSED[cause], tmp_path)


def test_reading_reports_progress_can_be_cancelled_and_has_a_limit(monkeypatch):
    monkeypatch.setattr(scanning, "_PIECE_BYTES", 10_000)
    shares = []

    def watch(share):
        shares.append(share)
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        table_from_text("t", BODY * 8000, watch=watch)
    assert shares == sorted(shares)
    assert shares[0] < 0.5
    monkeypatch.setattr(scanning, "MAX_ROWS", 1000)
    with pytest.raises(InputError, match="over the limit of 1,000 rows"):
        table_from_text("t", BODY * 4000, watch=pytest.fail)


def test_a_flaw_far_down_a_long_file_is_found_on_its_own_line(monkeypatch):
    monkeypatch.setattr(scanning, "_PIECE_BYTES", 1_000)
    rows = [f"{n % 200},{n * 7 % 13},{'ab'[n % 2]}" for n in range(9_000)]
    rows[5_003], rows[7_001], rows[8_007] = "1,2,3,a", "oops,0.5,b", "1,2,"
    result = loaded("x,y,k\n" + "\n".join(rows))
    assert result.reasons == ("Line 5,005: 4 cells instead of 3", "Line 8,009: k is missing")
    assert result.notes == ("x: 1 cell, such as “oops”, held no number, first on line 7,003.",)
    assert result.dataset.x[-1].tolist() == [199, 8_999 * 7 % 13]


def test_columns_are_found_by_name_or_number():
    table = table_from_text("t", CLEAN)
    assert [table.find(text) for text in ("KIND", "2", " a")] == [2, 1, 0]
    with pytest.raises(InputError, match="the columns are a, b, kind"):
        table.find("4")


@given(
    st.lists(
        st.tuples(
            *[
                st.floats(allow_nan=False, allow_infinity=False)
                | st.integers(-3, 3).map(float)
                | st.just(1.234)
            ]
            * 2
        ),
        min_size=2,
        max_size=8,
    ),
    st.sampled_from(
        [("<=50K", "=1+1"), ("사과", "포도"), ("-1", "1"), ("'@x", 'a,"b";c'), ("0.5", "1.5")]
    ),
    st.sampled_from([("x", "y"), ("=A1", "키"), ("class", "id")]),
    st.sampled_from(".,"),
)
def test_exported_points_import_again_unchanged(tmp_path, rows, classes, features, mark):
    original = Dataset(
        np.array(rows), np.arange(len(rows), dtype=np.int32) % 2, features, classes, "t", "sort"
    )
    write_csv(tmp_path / "out.csv", point_rows(original), mark)
    again = loaded((tmp_path / "out.csv").read_bytes(), tmp_path).dataset
    assert (again.x.tolist(), again.y.tolist()) == (original.x.tolist(), original.y.tolist())
    assert (again.features, again.classes, again.label) == (features, classes, "sort")


def test_text_is_never_exported_as_a_formula(tmp_path):
    write_csv(tmp_path / "out.csv", [["=1+1", "@a", "-x", "<=50K", "키", -1.5, None]], ",")
    assert (tmp_path / "out.csv").read_bytes().decode() == "\ufeff'=1+1;'@a;'-x;<=50K;키;-1,5;\r\n"
