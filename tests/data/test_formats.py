"""Workbooks of every kind, ARFF and LIBSVM."""

from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

import marki

OR = [["a", "b", "y"], [0, 0, "no"], [0, 1, "yes"], [1, 0, "yes"], [1, 1, "yes"]]
MERGED = [*OR[:3], [1, 0, None], [1, 1, None]]  # C3 to C5 are one cell
PETS = [[Fraction(-1, 2), Fraction(1, 4), Fraction(1, 4)]]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def xlsx(name, rows, merged=False):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if merged:
        book.active.merge_cells("C3:C5")
    book.save(name)


def xls(name, rows, merged=False):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S", cell_overwrite_ok=True)
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    if merged:
        sheet.merge(2, 4, 2, 2)
    book.save(name)


def ods(name, rows, merged=False, more=""):
    def cell(value, spans):
        if value is None:
            return "<table:covered-table-cell/>"
        span = ' table:number-rows-spanned="3"' if spans else ""
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string" office:string-value="{value}"{span}/>'  # noqa: E501
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(
        f"<table:table-row>{''.join(cell(value, merged and r == 2) for value in row)}"
        "</table:table-row>"
        for r, row in enumerate(rows)
    )
    with ZipFile(name, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            '<office:document-content xmlns:office="o" xmlns:table="t"><office:spreadsheet>'
            f'<table:table table:name="S">{body}{more}</table:table>'
            "</office:spreadsheet></office:document-content>",
        )


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize(
    ("write", "name"), [(xlsx, "t.xlsx"), (xlsx, "t.xlsm"), (xls, "t.XLS"), (ods, "t.ods")]
)
def test_every_kind_of_workbook_gives_the_same_run(write, name, merged):
    write(name, MERGED if merged else OR, merged)
    typed = marki.Scenario([row[:2] for row in OR[1:]], [row[2] for row in OR[1:]])
    result = marki.run(name)
    assert (result.reading["records"], result.weights) == (4, marki.run(typed).weights)


def test_columns_keep_their_numbers_and_merges_their_places_in_an_indented_sheet():
    book = openpyxl.Workbook()
    for row in [[], [None, "Title"], *([None, *row] for row in MERGED)]:
        book.active.append(row)
    book.active.merge_cells("B2:D2")
    book.active.merge_cells("D5:D7")
    book.save("t.xlsx")
    reading = marki.run("t.xlsx").reading
    assert (reading["records"], reading["inputs"], reading["target"]) == (4, [2, 3], [4])


def test_later_sheets_with_numbers_are_named_and_can_be_chosen(cli):
    book = openpyxl.Workbook()
    for name, rows in {"2025": OR, "Notes": [["by Ann"]], "Empty": [], "2026": OR[:3]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    with pytest.warns(marki.InputWarning, match=r"t.xlsx: the numbers on '2026'.\s+.'sheet'"):
        assert marki.run("t.xlsx").reading["records"] == 4
    for sheet in ("2026", 5, "5"):  # openpyxl begins a workbook with an empty sheet
        assert marki.run("t.xlsx", sheet=sheet).reading["records"] == 2
    assert "Read 2 rows" in cli("run", "t.xlsx", "--sheet", "2026").out
    machine = marki.run("t.xlsx", test={"file": "t.xlsx", "sheet": "2026"})
    assert machine.predict("t.xlsx", sheet="2026") == ["no", "yes"]
    machine.save("m.json")
    assert "Read 2 rows" in cli("predict", "m.json", "t.xlsx", "--sheet", "5").err
    assert "no sheet '2027'. Did you mean '2026'?" in cli("run", "t.xlsx", "--sheet", "2027").err
    Path("t.csv").write_text("1,a\n2,b")
    assert "is no workbook" in cli("run", "t.csv", "--sheet", "1").err


def test_a_text_file_called_xls_is_read_as_text():
    Path("t.xls").write_text("a\tt\n-1\tno\n1\tyes")
    assert marki.run("t.xls").verdict == "settled"


def test_formulas_with_no_values_are_named_as_the_cause():
    xlsx("t.xlsx", [OR[0], *([a, b, f"=A{n}+B{n}"] for n, (a, b, _) in enumerate(OR[1:], 2))])
    with pytest.raises(marki.InputError, match="formulas were saved with no values, as in C2"):
        marki.run("t.xlsx")


def test_a_sheet_that_repeats_a_cell_without_end_is_refused():
    more = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    ods("t.ods", OR, more=more)
    with pytest.raises(marki.InputError, match="reaches to row 1,000,005 and column 90"):
        marki.run("t.ods")


ARFF = """% Pets, 2024
@RELATION pets
@attribute 'body length' numeric
@ATTRIBUTE width\tREAL
@attribute kind{'big cat', dog}

@DATA
1.5,0.2,'big cat'
% a comment
2.5, 1.1, dog % another
{0 0.5, 1 0.4}
3\t0.9\t"dog"
4,2,?
"""


def test_arff_in_dense_and_sparse_rows():
    Path("t.arff").write_text(ARFF)
    result = marki.run("t.arff")
    assert (result.weights, result.classes) == (PETS, [["big cat", "dog"]])
    assert result.predictions == {5: "dog"}
    assert result.predict([{"width": 0.2, "body length": 1}]) == ["big cat"]


def test_libsvm_fills_in_the_zeros_in_training_and_in_new_records():
    Path("t").write_text("# pets\n-1 1:1.5 3:0.2\n+1 1:2.5 3:1.1 # Rex\n-1 1:.5 3:4e-1\n1 1:3 3:.9")
    result = marki.run("t")
    assert result.weights == [[Fraction(-1, 2), Fraction(1, 4), 0, Fraction(1, 4)]]
    Path("new").write_text("0 1:9\n0\n")
    assert result.predict("new") == [1, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,2\n", "line 14: this row has 2 cells"),
        (ARFF + "{7 1}\n", "line 14: a sparse row needs"),
        ("@relation r\n@data\n1,2", "no @attribute"),
        ("1 1:1\n-1 1:2\n1 1:1 1:2", "line 3: a record in LIBSVM's format"),
        ("1 1:1\n-1 1:2\n1 1:one", "line 3: a record in LIBSVM's format"),
        ("1 1:1\n-1 999999999:2", "Too many inputs"),
    ],
)
def test_a_fault_in_arff_or_libsvm_names_its_line(text, message):
    Path("t").write_text(text)
    with pytest.raises(marki.InputError, match=message):
        marki.run("t")


def test_a_sparse_file_over_the_limit_is_refused_before_any_row_is_filled_in():
    attributes = "".join(f"@attribute a{number} real\n" for number in range(10_000))
    Path("t").write_text(f"@relation r\n{attributes}@data\n{{damaged\n" + "{0 1}\n" * 10_000)
    with pytest.raises(marki.InputError, match="Too many cells in t: 100,010,000"):
        marki.run("t")
