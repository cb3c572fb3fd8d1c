import random
import tracemalloc
from contextlib import suppress
from fractions import Fraction
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from mangling import mangled

from marki import limits
from marki.data.tables.formats import read_table
from marki.data.tables.values import read_cell, read_value
from marki.errors import InputError
from marki.exact.numerals import plain

HEADER = "length,width,kind\n"
BODY = "1.5,0.2,cat\n2.5,-1.1,dog\n0.5,0.4,cat\n3,0.9,dog\n"
CSV = HEADER + BODY
SEMICOLONS = CSV.replace(",", ";").replace(".", ",")
NAMES = ("length", "width", "kind")
PETS = [["1.5", "0.2", "cat"], ["2.5", "-1.1", "dog"], ["0.5", "0.4", "cat"], ["3", "0.9", "dog"]]
ALIGNED = """\
length  width  kind
   1.5    0.2  cat
   2.5   -1.1  dog
   0.5    0.4  cat
     3    0.9  dog
"""
MARKDOWN = """\
| length | width | kind |
|-------:|:-----:|------|
| 1.5 | 0.2 | cat |
| 2.5 | −1.1 | **dog** |
| 0.5 | 0.4 | cat |
| +3 | 0.9 | `dog` |
"""
SHEET = [NAMES, (1.5, 0.2, "cat"), (2.5, -1.1, "dog"), (0.5, 0.4, "cat"), (3, 0.9, "dog")]
SPELLINGS = {
    "csv": CSV,
    "tabs": CSV.replace(",", "\t"),
    "tabs to align": CSV.replace(",", "\t").replace("5\t", "5\t\t"),
    "tabs and a note": CSV.replace(",", "\t") + "\nSaved in 2024\n",
    "semicolons": SEMICOLONS + ";;\n",
    "sep line": "sep=;\n" + SEMICOLONS,
    "pipes": CSV.replace(",", "|"),
    "single spaces": CSV.replace(",", " "),
    "spaces and decimal commas": SEMICOLONS.replace(";", " "),
    "aligned": ALIGNED,
    "aligned with no-break spaces": ALIGNED.replace(" ", "\xa0"),
    "aligned with prose": f"Pets in class\n{ALIGNED}Measured on 3 May 2024\n",
    "aligned with a rule": ALIGNED.replace("kind\n", "kind\n------  -----  ----\n"),
    "markdown": MARKDOWN,
    "markdown with prose": f"# Pets\n\n1, 2, 3: let |w| be 1.\n\n{MARKDOWN}\n1. Train.\n2. Test.\n",
    "markdown without edges": MARKDOWN.replace("\n| ", "\n").replace(" |\n", "\n")[2:],
    "quotes": "".join(f'"{line}"\n' for line in SEMICOLONS.replace(";", '","').split()),
    "code fence": f"```csv\n{CSV}```\n",
    "padding": CSV.replace(",", " ,\xa0").replace("-", "– "),
    "old line ends": CSV.replace("\n", "\r"),
    "windows line ends": CSV.replace("\n", "\r\n"),
    "titles": f"Pets measured in class,,\nYear,2024,\n,,\n{CSV}",
    "title with a comma": f"Pets, measured in class\n{CSV}",
    "units": f"{HEADER}cm,cm,\n{BODY}",
    "notes": f"{CSV}Measured in class, by Ann, last week\n\nSource: survey, 2024\n",
    "comments": f'# a "comment\n{HEADER}# 9,9,cat\n{BODY}',
    "tight comments": f"#pets\n{HEADER}#9,9,cat\n{BODY}#the end, at 5\n",
    "header as a comment": f"# {CSV}",
    "many comments": "# 1, 2\n" * 100 + CSV,
    "spaces, then a tab": CSV.replace(",", " ").replace(" c", "\tc").replace(" d", "\td"),
    "sums below": CSV + "\nAverage,0.1,\nMax,0.9,\n",
    "blank rows": CSV.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CSV.split()),
    "trailing commas": HEADER + BODY.replace("\n", ",\n"),
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, name="pets.csv", **options):
        path = (tmp_path / name).relative_to(tmp_path)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def values_of(table):
    return [read_cell(cell) for column in table.columns for cell in column.cells]


def shown(table):
    rows = zip(*(column.each(read_cell) for column in table.columns), strict=True)
    return [[plain(x) if isinstance(x, Fraction) else x for x in row] for row in rows]


def workbook(*sheets, **cells):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for address, value in cells.items():
        sheet[address] = value
    book.save(data := BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(read, spelling):
    table = read(SPELLINGS[spelling])
    assert (table.names, shown(table)) == (NAMES, PETS)


@pytest.mark.parametrize("title", ["", "Pets measured in class\n", "Pets,,\n"])
@pytest.mark.parametrize("separator", ",;\t ")
def test_no_header(read, title, separator):
    table = read((title + BODY).replace(",", separator))
    assert (table.names, shown(table)) == (("", "", ""), PETS)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", "Länge;Art\n1,5;Möwe\n"),
        ("utf-16", "Длина;Вид\n1,5;кот\n"),
        ("utf-16-le", "length;kind\n1,5;cat\n"),
        ("cp1252", "Größe;Art\n1,5;Kätzchen\n"),
        ("cp1252", "x;y\n1,5;café"),
        ("cp1250", "Długość;Gatunek\n1,5;żółw\n"),
        ("cp1251", "Длина;Вид\n1,5;кот\n"),
        ("gbk", "重量;合格\n1,5;是\n"),
        ("cp932", "長さ;種類\n1,5;猫\n"),
    ],
)
def test_encodings(read, encoding, text):
    names, (_, label) = (line.split(";") for line in text.split())
    table = read(text.encode(encoding))
    assert (list(table.names), shown(table)) == (names, [["1.5", label]])


def test_russian_truth_values_in_a_windows_code_page(read):
    text = "а;б;итог\nИСТИНА;ЛОЖЬ;ЛОЖЬ\n"
    assert shown(read(text.encode("cp1251"))) == [[True, False, False]]
    text = "a;b;c\nИСТИНА;ЛОЖЬ;ЛОЖЬ\n"  # too few letters for the detector
    assert shown(read(text.encode("cp1251"), encoding="cp1251")) == [[True, False, False]]


def test_the_first_accent_may_come_late(read):
    assert (
        read(("1,cat\n" * 40_000 + "2,Kätzchen\n").encode("cp1252")).columns[1].cells[-1]
        == "Kätzchen"
    )


def test_texts_lines_and_places(read):
    table = read("Pets\n\n,width,kind\n1, +1 ,Cat\n\n2,+1,?\n")
    assert [column.cells for column in table.columns] == [["1", "2"], ["+1", "+1"], ["Cat", "?"]]
    assert values_of(table) == [1, 2, 1, 1, "Cat", None]
    assert table.columns[0].place(0) == "pets.csv, line 4, column 1"
    assert table.columns[1].place(1) == "pets.csv, line 6, column 'width'"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 0.1 ", Fraction(1, 10)),
        ("–2e3", Fraction(-2000)),
        ("−1/3", Fraction(-1, 3)),
        ("1,234.5", Fraction(2469, 2)),
        ("1\xa0000", Fraction(1000)),
        ("１．５", Fraction(3, 2)),
        ("Yes", True),
        ("FALSCH", False),
        ("?", None),
        ("", None),
        ("−", "−"),
        ("1/0", "1/0"),
        ("10²", "10²"),
        ("nan", "nan"),
    ],
)
def test_read_value(text, value):
    assert repr(read_value(text)) == repr(value)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a;b\n1.234;0,5\n1.234,5;1,234\n", [["1234", "0.5"], ["1234.5", "1.234"]]),
        ('a,b\n"1,234",0.5\n1.234,1\n', [["1234", "0.5"], ["1.234", "1"]]),
        ("a,b\n1.234,1\n", [["1.234", "1"]]),
        ("x\n1,5\n2\n", [["1.5"], ["2"]]),
        ("x\n1.5\n2\n", [["1.5"], ["2"]]),
        ("1.5\n2\n", [["1.5"], ["2"]]),
        ("0,1\n1,0\n", [["0", "1"], ["1", "0"]]),
        ("a,b,t\n1,2,\n3,4,?\n", [["1", "2", None], ["3", "4", None]]),
        ("a  b  t\n1  2  x\n3  4\n", [["1", "2", "x"], ["3", "4", None]]),
        ("a  t\n1  big cat\n2  class 2\n", [["1", "big cat"], ["2", "class 2"]]),
        ("| a | t |\n|-|-|\n| 1 | a\\|b |\n", [["1", "a|b"]]),
        ("#,a\n1,2\n#N/A,3\n", [["1", "2"], ["#N/A", "3"]]),
        ("a,b,y\n1,2,y\n3,4,n\n", [["1", "2", "y"], ["3", "4", "n"]]),
        ("a,t\nlow,-\nhigh,+\n", [["low", "-"], ["high", "+"]]),
        ("low,-\nhigh,+\nlow,+\n", [["low", "-"], ["high", "+"], ["low", "+"]]),
        # A mistyped record is kept, so that the caller can name it.
        ("a,t\nwide,-\n1,+\n", [["wide", "-"], ["1", "+"]]),
        ("a,t\nwide,dog\n1,cat\n", [["wide", "dog"], ["1", "cat"]]),
        ("x\nwide\n1\n", [["wide"], ["1"]]),
        ("wide,1,dog\n2,3,dog\n", [["wide", "1", "dog"], ["2", "3", "dog"]]),
        ("a,b,t\n1,2,cat\nNA,NA,\n", [["1", "2", "cat"], ["NA", "NA", None]]),
        ("a,t\n1,cat\nwide,dog\n", [["1", "cat"], ["wide", "dog"]]),
        ("a,t\n1,cat\n\nfar too wide,cat\n", [["1", "cat"], ["far too wide", "cat"]]),
    ],
)
def test_rows(read, text, rows):
    assert shown(read(text)) == rows


@pytest.mark.parametrize(
    ("text", "header", "names"),
    [
        ("0,1,2,label\n5,6,7,cat\n", None, ("0", "1", "2", "label")),
        ("0,1,2,3,4\n5,6,7,8,9\n", None, ("0", "1", "2", "3", "4")),
        ("size,2020,good\nred,tan,cat\ntan,red,dog\n", None, ("size", "2020", "good")),
        ("25%,sort\n$416,yes\n$584,no\n", None, ("25%", "sort")),
        ("1,2,3\n5,6,7\n", None, ("", "", "")),
        ("0,1,2\n5,6,7\n", True, ("0", "1", "2")),
        ("0,1,2\n5,6,7\n", False, ("", "", "")),
        ('"length\n(cm)",kind\n1,cat\n', None, ("length (cm)", "kind")),
    ],
)
def test_headers(read, text, header, names):
    assert read(text, header=header).names == names


@pytest.mark.parametrize(
    "text",
    [
        'epoch,x,t,w after\n1,"(1, −1, 1)",−1,"(0.5, −0.5, 1)"\n,"(1, 1, 1)",1,"(1, 0, 1)"\n',
        "|epoch|x|t|w after|\n|-|-|-|-|\n"
        "|1|(1, −1, 1)|−1|(0.5, −0.5, 1)|\n||(1, 1, 1)|1|(1, 0, 1)|",
        "epoch  x           t   w after\n"
        "1      (1, −1, 1)  −1  (0.5, −0.5, 1)\n"
        "       (1, 1, 1)   1   (1, 0, 1)\n",
    ],
)
def test_a_table_worked_by_hand(read, text):
    table = read(text)
    assert table.names == ("epoch", "x", "t", "w after")
    assert shown(table) == [
        ["1", "(1, −1, 1)", "-1", "(0.5, −0.5, 1)"],
        [None, "(1, 1, 1)", "1", "(1, 0, 1)"],
    ]


def test_workbook(read):
    rows = [(), (None, "Pets"), *((None, *row) for row in SHEET), (), (None, "By Ann")]
    table = read(workbook([["Read me first"]], rows), "pets.XLSX")
    assert (table.names, shown(table), table.lines) == (NAMES, PETS, [4, 5, 6, 7])


def test_workbook_of_words(read):
    assert shown(read(workbook([("a", "t"), ("low", "cat")]), "pets.xlsx")) == [["low", "cat"]]


def test_workbook_cells(read):
    rows = [list("abcde"), (0.1 + 0.2, 1.234, "1,5", True, "#DIV/0!")]
    assert shown(read(workbook(rows), "pets.xlsx")) == [["0.3", "1.234", "1.5", True, "#DIV/0!"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "pets.csv has no rows of data"),
        (HEADER, "pets.csv has no rows of data"),
        (bytes(range(256)), "pets.csv is not text"),
        (CSV + "1,2\n", "line 6: this row has 2 cells, but the table has 3 columns"),
        (CSV + "wide,tall\n", "line 6: this row has 2 cells"),
        (CSV + "1,2,3,cat\n", "line 6: this row has 4 cells"),
        (CSV + "1 2 cat\n", "line 6: this row has 1 cell,"),
        (CSV + "More pets\n" + BODY, "line 6: this row has 1 cell,"),
        (HEADER + "1,5,0,2,cat\n2,5,1,1,dog\n", "line 2: this row has 5 cells"),
        ("name,a,t\nRex,1,dog\nTom\n", "line 3: this row has 1 cell,"),
        ("1 2 cat\n3 4 dog\n5 6\n", "line 3: this row has 2 cells"),
        (MARKDOWN + "| 1 | 2 |\n", "line 7: this row has 2 cells"),
        (CSV.replace("dog", '"dog', 1), "line 3: a cell runs on too far"),
        (CSV.replace("dog", '"dog'), "line 3: a cell runs on too far"),
        (CSV[:-4] + '"dog', "line 5: a cell runs on too far"),
        ("0,1,2\n5,6,7\n", "line 1: this could be a header or a record"),
        ("wide,cat\n1,cat\n2,dog", "line 1: this could be a header or a record"),
        ("wide,1,\n2,3,dog\n", "line 1: this could be a header or a record"),
        ("2020,sort\n6.4,0\n7.5,1\n", "line 1: this could be a header or a record"),
        ("2019,2020,pet\n" + BODY, "line 1: this could be a header or a record"),
        ("a;b\n1;1.234\n", "line 2, column 'b': '1.234' could be a decimal or a number of thou"),
        ('a,b\n1,"1,234"\n', "Write 1,2340 or 1234"),
        (f"{CSV}1,{'9' * 41},cat", "line 6, column 'width': .* more than 40 digits"),
    ],
)
def test_messages(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"There is no file .*pets\.csv"):
        read_table(tmp_path / "pets.csv")


@pytest.mark.parametrize(
    ("limit", "amount", "message"),
    [
        ("FILE_BYTES", 10, "bytes in pets.csv"),
        ("RECORDS", 3, "records in pets.csv by line 5"),
        ("CELLS", 7, "cells in pets.csv by line 4"),
    ],
)
def test_limits(read, monkeypatch, limit, amount, message):
    monkeypatch.setattr(limits, limit, amount)
    with pytest.raises(InputError, match=f"Too many {message}"):
        read(CSV)


def test_too_many_columns(read):
    with pytest.raises(InputError, match=r"Too many columns in pets\.csv: 20,001"):
        read("1," * 20_000 + "1")


def test_workbooks_that_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match=r"pets\.xlsx is damaged"):
        read(CSV, "pets.xlsx")
    with pytest.raises(InputError, match="reaches to XFD1048576"):
        read(workbook(SHEET, XFD1048576="x"), "pets.xlsx")
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="once unpacked"):
        read(workbook(SHEET), "pets.xlsx")


def test_a_workbook_that_understates_its_size_is_not_unpacked(read):
    with ZipFile(book := BytesIO(workbook(SHEET)), "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(20_000_000))
        archive.getinfo("padding").file_size = 10
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            read(book.getvalue(), "pets.xlsx")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def mangled_inside(data, rng):
    with ZipFile(BytesIO(data)) as old, ZipFile(out := BytesIO(), "w") as new:
        victim = rng.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            new.writestr(name, mangled(old.read(name), rng) if name == victim else old.read(name))
    return out.getvalue()


def test_damaged_files_give_a_table_or_a_message(read):
    rng = random.Random(1)
    book = workbook(SHEET)
    cases = [(mangled(text.encode(), rng), "pets.csv") for text in [*SPELLINGS.values()] * 6]
    cases += [(damage(book, rng), "pets.xlsx") for damage in [mangled, mangled_inside] * 20]
    for content, name in cases:
        with suppress(InputError):
            table = read(content, name)
            assert all(len(column.cells) == len(table.lines) for column in table.columns)


@pytest.mark.parametrize(
    ("row", "last", "refused"),
    [
        ("1.5,a", "2.5,b", True),
        ("1.5,a", "Total,9", False),
        ("1.5,a", '"",""', False),
        ('1.5,"a\nb"', "", False),
    ],
)
def test_only_records_count_towards_their_limit(read, monkeypatch, row, last, refused):
    monkeypatch.setattr(limits, "RECORDS", 600)
    text = "\n".join(["x,t", *[row] * 600, last])
    if refused:
        with pytest.raises(InputError, match=r"Too many records in pets\.csv by line 602: 601\."):
            read(text)
    else:
        assert len(read(text).lines) == 600
