"""Reading what is handed in: cells, headings, formats, and files that are damaged or hostile."""

import io
import os
import random
import re
import zipfile
from fractions import Fraction

import docx
import pytest
import students
from docx.oxml import parse_xml
from textbook import Textbook, lesson

from marki.classroom.marking.marks import Marks
from marki.classroom.marking.procedure import Procedure
from marki.classroom.reading.cells import read_numbers
from marki.classroom.reading.headings import read_heading
from marki.classroom.reading.submission import read_submission
from marki.errors import InputError
from marki.rules import RULES
from marki.runs.setup import set_up
from marki.scenario.scenario import Scenario


@pytest.mark.parametrize(
    ("text", "expected", "numbers"),
    [
        ("-1*1+-1*-3+2*-2 = -2", 1, "-2"),
        ("0·1 + 1·(−1) = (−1)", 1, "-1"),
        ("– 0,5", 1, "-1/2"),
        ("-2 < 0", 1, "-2"),
        ("1 - 1 = 0 >= 0", 1, "0"),
        ("0 (tie)", 1, "0"),
        ("+1 ✓", 1, "1"),
        ("−½", 1, "-1/2"),
        ("(0,1,-1)", 3, "0 1 -1"),
        ("[0 1 -1]^T", 3, "0 1 -1"),
        ("<0,0,.5>", 3, "0 0 1/2"),
        ("(0,5; 1; −1/3)", 3, "1/2 1 -1/3"),
        ("(0,5, 1, -1,5)", 3, "1/2 1 -3/2"),
        ("(0, 0, 1) + 0.5(1, 1, -1) = (0.5, 0.5, 0.5)", 3, "1/2 1/2 1/2"),
        ("(0+1=1, 2-1=1, 0)", 3, "1 1 0"),
        ("(1, 2) (3, 4)", 4, "1 2 3 4"),
        ("array([ 0.5, -1. ])", 2, "1/2 -1"),
        ("[np.float64(0.5), np.float64(-1.0)]", 2, "1/2 -1"),
        ("1+1", 1, ""),
        ("1 - 1", 1, ""),
        ("2**3", 1, ""),
        ("=A1+1", 1, ""),
        ("1½", 1, "1 1/2"),
        ("0.5(1, 1, -1)", 3, ""),
        ("(1, 1) + (2, 2)", 4, ""),
        ("__import__('os').getpid() + 1", 1, ""),
        ("1e999999999", 1, ""),
    ],
)
def test_a_cell_is_read_and_never_worked_out(text, expected, numbers):
    values = [number.value for number in read_numbers(text, expected)]
    assert values == [Fraction(number) for number in numbers.split()]


@pytest.mark.parametrize(
    ("field", "headings"),
    [
        ("x", "x₁|X_2|Input|inputs (x1, x2)|Input 1|1|p"),
        ("t", "t|Target (t)|Desired output|Yd|d|label|Y (target)"),
        ("sum", "net|Net input (yin)|y_in|w·x + b|w^T x|a = w·x|Σ|weighted sum"),
        ("output", "ŷ|Actual output|f(net)|sign(a)|prediction"),
        ("Δw", "Δw1|∆b|dw|delta w2|weight changes"),
        ("before", "w (old)|w before|Initial weights|old w1|current weights"),
        ("w", "w|W'|w1(new)=w1+eta*e*x1|b|Bias|w(t+1)|weights after update|Final weights"),
        ("error", "error|Err.|Error (e)|e = t - a"),
        (None, "(1, 1, 1)|remark|η"),
    ],
)
def test_headings_as_students_write_them(field, headings):
    for heading in headings.split("|"):
        meaning = read_heading(heading)
        assert (meaning and meaning.field) == field, heading


@pytest.mark.parametrize("rule", RULES)
def test_any_step_can_be_worked_from_the_weights_before_it(rule):
    for seed in range(3):
        keywords = lesson(random.Random(f"{rule}{seed}"), rule, "teaching")
        procedure = Procedure(set_up(Scenario(**keywords)))
        before = procedure.start
        for done, (record, sums, _, weights) in enumerate(Textbook(**keywords).steps[:14]):
            step = procedure.step(done, before)
            assert step.record == record
            assert list(step.working["sum"]) == pytest.approx(sums)
            assert list(step.after) == pytest.approx([w for unit in weights for w in unit])
            before = step.after


def cells(name, data):
    return [line.cells for line in read_submission(name, data).lines]


def test_html_gives_what_was_typed_and_keeps_columns_under_merged_cells():
    page = """<script>1 | 2</script><h2>Mine</h2><table>
      <tr><td rowspan=2>1<td colspan=2><input value="&minus;1"><td>w<sub>1</sub>
      <tr><td><textarea>2</textarea><td><select><option>no<option selected>yes</select>"""
    assert cells("a.html", page.encode()) == [["## Mine"], ["1", "−1", "", "w1"], ["", "2", "yes"]]


def test_latex_gives_plain_cells():
    source = r"""\begin{tabular}{|c|p{2cm}|} \hline % 9 & 9
      $\Delta w_{1}$ & \textbf{w} \\ $-\frac{1}{2}$ &
      $\begin{pmatrix}1\\2\end{pmatrix}$ \\[2pt] \multicolumn{2}{c}{Epoch 2}
      \end{tabular}"""
    assert cells("a.tex", source.encode()) == [["Δ w_1", "w"], ["-1/2", "(1,2)"], ["Epoch 2", ""]]


def test_word_gives_equations_and_keeps_columns_under_merged_cells():
    document = docx.Document()
    table = document.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Inputs"
    half = "<f><num><r><t>−1</t></r></num><den><r><t>2</t></r></den></f>"
    space = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    table.cell(0, 2).paragraphs[0]._p.append(parse_xml(f'<oMath xmlns="{space}">{half}</oMath>'))
    document.save(data := io.BytesIO())
    assert cells("a.docx", data.getvalue()) == [["Inputs", "", "−1/2"]]


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("part", ["word/document.xml", "xl/workbook.xml", "content.xml"])
def test_a_zip_bomb_is_refused(part):
    bomb = zipped({part: bytes(20_000_001)})
    with pytest.raises(InputError, match="once unpacked"):
        read_submission("a.docx", bomb)
    understated = bomb.replace((20_000_001).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with pytest.raises(InputError, match="damaged"):
        read_submission("a.xlsx", understated)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", b"%PDF-1.7", "damaged"),
        ("a.docx", b"hello", "damaged"),
        ("a.docx", zipped({str(number): "" for number in range(1001)}), "Too many parts"),
        ("a.csv", b"1" * 5_000_001, "Too many bytes"),
        ("a.csv", b"1\n" * 50_001, "Too many lines"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_read_is_refused_by_name(name, data, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_submission(name, data)
    assert name in str(refusal.value)


def test_thousands_of_wrong_rows_take_a_step_or_so_each(monkeypatch):
    steps, step = [], Procedure.step
    monkeypatch.setattr(Procedure, "step", lambda *given: steps.append(1) or step(*given))
    rows = "".join(f"{number},{number % 7},1\n" for number in range(2000))
    result = Marks(Procedure(set_up("or")), read_submission("a.csv", f"w0,w1,w2\n{rows}".encode()))
    assert (result.score, "2,000 rows" in result.to_judge[0]) == (0, True)
    assert len(steps) < 3 * 2000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("w," * 2000 + "\n1,2,3", "has no rows"),
        ("w" + "," * 900 + "\n1,2,3" * 2000, "Too many cells"),
        ("w" + ",1" * 2000 + "\nt,1" * 900, "Too many cells"),
        ("y,a," * 30 + "w\n" + "1," * 60 + "x", "w is 'x'"),
    ],
    ids=["wide", "wide and long", "transposed", "ambiguous"],
)
def test_a_table_that_would_take_long_to_read_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Marks(Procedure(set_up("or")), read_submission("a.csv", text.encode()))


PIECES = [*'(),;|"-/.09ew#=&\\{}<>$\n\t ', "", "½", "〃", "1e50", "w0", "Final", "\x00", "²", "٣"]


def mangled(rng, rows, suffix):
    """Cells, rows or bytes changed at random."""
    rows = [row[:] for row in rows]
    for _ in range(rng.randint(0, 5)):
        place = rng.randrange(len(rows))
        row, change = rows[place], rng.randrange(5)
        if change == 0:
            rows.insert(rng.randrange(len(rows)), rows.pop(place)[:])
        elif change == 1:
            rows.insert(place, row[:])
        elif row and change == 2:
            row[rng.randrange(len(row))] = rng.choice(rng.choice(rows) or [""])
        elif row:
            column = rng.randrange(len(row))
            cut = rng.randint(0, len(row[column]))
            piece = rng.choice(PIECES[:-3] if suffix in students.SUFFIXES[5:] else PIECES)
            row[column] = row[column][:cut] + piece + row[column][cut + rng.randint(0, 3) :]
    if suffix == ".docx":  # whose tables have one width
        width = max(map(len, rows))
        rows = [row + [""] * (width - len(row)) if len(row) > 1 else row for row in rows]
    data = bytearray(students.as_file(rows, suffix))
    for _ in range(rng.choice([0, 0, 1, 4])):
        place = rng.randrange(len(data))
        data[place : place + rng.randint(0, 9)] = rng.choice(PIECES).encode()
    return bytes(data)


def test_mangled_submissions_end_in_a_score_or_a_message(tmp_path):
    rng, outcomes = random.Random(0), set()
    for number in range(int(os.environ.get("MARKI_FUZZ", "80"))):
        if number % 20 == 0:
            exercise = students.random_exercise(rng)
            (tmp_path / "a.toml").write_text(exercise)
            other = rng.choice([{}] * 6 + [{"rule": "delta", "epochs": 2}, {"steps": 1}])
            setup, work = set_up(tmp_path / "a.toml", other), students.work(exercise)
        rows = students.lines(work, rng.choice(list(students.LAYOUTS)), rng.choice(students.HANDS))
        suffix = rng.choice(students.SUFFIXES[:5] * 8 + students.SUFFIXES[5:])
        try:
            result = Marks(
                Procedure(setup), read_submission(f"a{suffix}", mangled(rng, rows, suffix))
            )
        except InputError:
            outcomes.add("refused")
            continue
        assert 0 <= result.score <= 1
        assert result.right == (not (result.mistakes or result.to_judge)), str(result)
        if not result.to_judge:
            assert result.right == (result.score == 1)
            assert bool(re.search("(?m)^✗", result.as_json()["feedback"])) != result.right
        outcomes.add(result.right)
    assert outcomes == {True, False, "refused"}
