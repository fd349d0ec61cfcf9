import math
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.app import InputError, table_files
from wristscan.app.tables import read_table, write_csv

CLEAN = "id,std,xray\nZoé,0.25,fracture\nB2,1.125,no fracture seen\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, required=(), encoding="utf-8"):
        path = tmp_path / "cases.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_table(path, required)

    return read


@pytest.mark.parametrize("required", [(), ("id", "xray")])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN, "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace("\n", ",,\r\n,,,,\r\n"), "utf-8"),
        (CLEAN + "Total:,1.375,\n", "utf-8"),
        (SEMICOLONS, "utf-8"),
        (CLEAN.replace("xray\n", "xray\n,°C,-\n"), "cp1252"),
        (CLEAN.replace("xray\n", "xray\n(text),[K],\n"), "utf-8"),
        (CLEAN.replace("std", "Std (°C)"), "cp1252"),
        ("sep=;\nWrist study, March\n\n" + SEMICOLONS, "utf-16"),
        (CLEAN.replace("id,std,xray", " ID , Std\xa0,X-Ray"), "utf-8"),
        (CLEAN.replace("B2", "id,std,xray\nB2"), "utf-8"),
        (CLEAN.replace(",0.25", ', "0,25"').replace("1.125", '"1,125"'), "utf-8"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text, encoding, required):
    table = read(text, required, encoding)
    assert table.texts("id") == ["Zoé", "B2"]
    assert table.numbers("std") == [0.25, 1.125]
    assert table.texts("xray") == ["fracture", "no fracture seen"]


def test_a_workbook_is_read_from_the_sheet_with_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "on", "the", "study"])
    book.active.append(["none"])
    sheet = book.create_sheet("Cases")
    for row in (["Wrist study"], [], ["ID", "Std"], [7.0, 1.234], [], ["B", "0,5"], ["C"]):
        sheet.append(row)
    book.save(tmp_path / "cases.xlsx")
    table = read_table(tmp_path / "cases.xlsx", ["id"])
    assert [row.number for row in table.rows] == [4, 6, 7]
    assert table.texts("id") == ["7", "B", "C"]
    assert [table.number(row, "std") for row in table.rows] == [1.234, 0.5, None]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1.234,5", "1 234,5", "1.234.567"], [1234.5, 1234.5, 1234567]),
        (["1,234.5", "−2", "1E-3", ",5"], [1234.5, -2, 0.001, 0.5]),
    ],
)
def test_numbers(read, cells, values):
    assert read("id;x\n" + "".join(f"a;{cell}\n" for cell in cells)).numbers("x") == values


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Hélène", "Müller", "José Núñez", "É1"])
def test_accents_survive(read, name, encoding):
    assert read(f"id,x\n{name},1", encoding=encoding).texts("id") == [name]


def test_another_encoding_is_told_to_use_utf_8(read):
    with pytest.raises(InputError, match="CSV in UTF-8"):
        read("id,x\nHélène,1", encoding="mac_roman")


def test_another_unit_makes_another_column(read):
    assert not read("id,Age (months)\na,90").has("age")


def test_missing_marks_are_not_numbers_or_errors(read):
    assert all(map(math.isnan, read("id,x\na,\nb,NA\nc,?\nd,#N/A").numbers("x")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id;x\na;1,234\nb;7", "Row 2 .*“1,234” could be 1234 or 1.2340"),
        ("id;x\na;12.500\nb;0,5", "Row 2 .*could be 12500"),
        ("id;x\na;12.500\nb;7", "could be 12500"),
        ("Title\n\nid,x\na,1\n\nb,warm", "Row 6 of cases.csv, column “x”: “warm” is not a number"),
        ("id,x\na,\x1b[2J" + "w" * 999, r"“ \[2Jw{76}…” is not a number"),
        ("id,x\na,inf", "not a number"),
        ("id,x\na,1e999", "not a number"),
        ("id,x\na,1_0", "not a number"),
        ("id;x\na;1;5", "Row 2 .* has 3 cells"),
        ("id,x\na,1,5", "Row 2 .* has 3 cells"),
        ('id,x\na,1\n"b,2\nc,3\n', "Row 3 .*quotation mark"),
        ("id,x,X\na,1,2", "2 columns called “x”"),
        ("id,y\na,1", "no column “x”. Its columns are “id”, “y”"),
        ("id,x\n", "no rows"),
        ("\n ,\n", "is empty"),
        ("", "is empty"),
        (bytes(range(256)) * 9, "not a table"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"PK\x03\x04 cut short", "cannot be read as an XLSX"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, ["x"]).numbers("x")


def test_labels_and_repeated_ids_are_named_with_their_rows(read):
    table = read("id,injured\nA1, LEFT \n\na1,lft")
    sides = {"left": "left", "l": "left"}
    assert table.choice(table.rows[0], "injured", sides) == "left"
    with pytest.raises(InputError, match=r"Row 4 .*“lft” is not a known label"):
        table.choice(table.rows[1], "injured", sides)
    with pytest.raises(InputError, match=r"Row 4 .*“a1” is already in row 2"):
        table.check_unique("id")


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(table_files, limit, 2)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


def test_a_workbook_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(table_files, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", "0" * 2000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(tmp_path / "big.xlsx")


def test_written_text_cannot_run_as_a_formula(tmp_path):
    path = tmp_path / "out.csv"
    write_csv(path, ["id", "x", "y"], [{"id": "=1+1", "x": -0.5, "y": math.nan}, {"id": " @a"}])
    assert path.read_bytes() == b"\xef\xbb\xbfid,x,y\r\n'=1+1,-0.5,\r\n' @a,,\r\n"


@given(
    st.text("ab=+-@',;\"\n é", min_size=1).filter(lambda text: text == text.strip()),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_what_is_written_is_read_back(tmp_path_factory, text, value):
    path = tmp_path_factory.mktemp("tables") / "out.csv"
    write_csv(path, ["id", "x"], [{"id": text, "x": value}])
    table = read_table(path, ["id", "x"])
    assert (table.texts("id"), table.numbers("x")) == ([text], [value])
