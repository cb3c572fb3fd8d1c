"""Students' homework, worked and written out with none of marki's code.

`work` does an exercise, rightly or with one of `MISTAKES`. `hand_in` writes it in one of `LAYOUTS`,
as a file with one of `SUFFIXES`.
"""

import csv
import html
import io
import random
import tomllib
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple


class Exercise(NamedTuple):
    """A scenario that spells out its conventions, as a quiz's does."""

    inputs: list
    targets: list
    unit: dict
    training: dict


@dataclass(frozen=True)
class Row:
    epoch: int
    record: int
    x: list
    t: Fraction
    total: Fraction
    output: Fraction
    change: list
    before: list
    after: list


@dataclass(frozen=True)
class Work:
    exercise: Exercise
    rows: list
    stops: bool | None  # None: the run has a set length
    final: list
    mistake: str | None = None


class Mistake(NamedTuple):
    """`named` is marki's name for it. A habit is made at every chance, and any other once."""

    named: str
    habit: bool = True


MISTAKES = {
    "zero sum": Mistake("counting a zero sum as correct"),
    "reversed": Mistake("correcting the wrong way, with (y − t) for (t − y)"),
    "always corrects": Mistake("correcting after a correct record"),
    "no bias": Mistake("leaving out the bias"),
    "bias for each input": Mistake("moving the bias once for each input"),
    "first weights": Mistake("using the epoch's first weights throughout"),
    "no rate": Mistake("leaving out the rate η"),
    "no inputs": Mistake("leaving x out of the correction"),
    "change as weights": Mistake("writing Δw as the new weights"),
    "slip": Mistake("a slip in the new weights", habit=False),
    "miscopied": Mistake("a slip in the new weights", habit=False),
    "row left out": Mistake("leaving out a row", habit=False),
    "row twice": Mistake("a row too many", habit=False),
    "no clean epoch": Mistake("stopping without a clean epoch", habit=False),
    "wrong final weights": Mistake("final weights that are not the table's", habit=False),
    "wrong about stopping": Mistake("the wrong answer to whether it stops", habit=False),
}


def read_exercise(text):
    tables = tomllib.loads(text, parse_float=Fraction)
    records, unit, training = tables["records"], tables["unit"], tables["training"]
    training = training | {"rate": Fraction(training["rate"])}
    training["start"] = [Fraction(w) for w in training["start"]]
    return Exercise(records["inputs"], records["targets"], unit, training)


def random_exercise(rng):
    """The TOML of a small problem under random conventions, which stops or cycles in 5 epochs."""
    while True:
        low, bias = rng.choice([-1, 0]), rng.choice([1, 1, 1, -1, 0])
        width, count = rng.choice([2, 2, 3]), rng.choice([3, 4, 4, 5])
        inputs = [[rng.randint(-3, 3) for _ in range(width)] for _ in range(count)]
        text = f"""
            [records]
            inputs = {inputs}
            targets = {rng.sample([1, low, *rng.choices([1, low], k=count - 2)], count)}
            [unit]
            coding = "{"bipolar" if low else "binary"}"
            tie = "{rng.choice(["low", "high", "undecided"] if low else ["low", "high"])}"
            bias_input = {bias}
            threshold = {rng.choice([0, 0, 0, 1])}
            [training]
            rule = "{rng.choice(["hebbian", "difference"]) if low else "difference"}"
            rate = {rng.choice(["1", "1", "0.5", "0.1", "2", '"1/3"'])}
            order = "{rng.choice(["table", "table", "reverse"])}"
            start = {[rng.randint(-2, 2) for _ in range(width + abs(bias))]}
            max_epochs = 5
        """
        done = work(text)
        corrections = sum(row.before != row.after for row in done.rows)
        distinct = len(set(map(tuple, inputs))) == count and all(map(any, inputs))
        if distinct and done.stops is not None and corrections > 1:
            return text


def work(text, mistake=None, rng=None):
    """The exercise in this TOML, done with this mistake. None if it would change nothing."""
    exercise, rng = read_exercise(text), rng or random.Random(0)
    rows, stops = _run(exercise)
    right = Work(exercise, rows, stops, rows[-1].after, mistake)
    moving = [place for place, row in enumerate(rows) if row.before != row.after]
    if mistake is None:
        return right
    if mistake == "wrong final weights":
        return replace(right, final=_nudged(right.final, rng))
    if mistake == "wrong about stopping":
        return None if stops is None else replace(right, stops=not stops)
    if MISTAKES[mistake].habit:
        own, own_stops = _run(exercise, mistake)
        changed = [row.after for row in own] != [row.after for row in rows]
        return Work(exercise, own, own_stops, own[-1].after, mistake) if changed else None
    if not moving:
        return None
    place = rng.choice(moving)
    slipped = _nudged(rows[place].after, rng)
    if mistake == "slip":
        own, own_stops = _run(exercise, slip=(place, slipped))
        return Work(exercise, own, own_stops, own[-1].after, mistake)
    if mistake == "miscopied":  # written wrongly, but the right weights are carried on
        own = [*rows[:place], replace(rows[place], after=slipped), *rows[place + 1 :]]
        if place + 1 < len(rows):
            own[place + 1] = replace(own[place + 1], before=slipped)
    elif mistake == "row left out":
        if place + 1 == len(rows):
            return None
        own = rows[:place] + rows[place + 1 :]
    elif mistake == "row twice":
        own = rows[: place + 1] + rows[place:]
    else:
        own = rows[: -len(exercise.inputs)]
        if not stops or len(own) == len(moving):  # the latter is a right table of corrections
            return None
    return replace(right, rows=own)


def _nudged(weights, rng):
    place = rng.randrange(len(weights))
    return [*weights[:place], weights[place] + rng.choice([-7, 7]), *weights[place + 1 :]]


def _run(exercise, habit=None, slip=(None, None)):
    """The rows, and whether the run stopped (True), came round again (False) or was cut off."""
    inputs, _, _, training = exercise
    order = sorted(range(len(inputs)), reverse=training.get("order") == "reverse")
    open_ended = "max_epochs" in training and training["rule"] != "delta"
    w, rows, starts = training["start"], [], []
    for epoch in range(1, training.get("epochs", training.get("max_epochs", 1)) + 1):
        starts.append(w)
        for record in order:
            row = _step(exercise, habit, Row(epoch, record + 1, *[None] * 5, w, None), starts[-1])
            if len(rows) == slip[0]:
                row = replace(row, after=slip[1])
            rows.append(row)
            w = row.after
            if len(rows) == training.get("steps"):
                return rows, None
        if open_ended and w in starts:
            return rows, all(row.before == row.after for row in rows[-len(order) :])
    return rows, None


def _step(exercise, habit, row, first_weights):
    inputs, targets, unit, training = exercise
    bias, low = unit["bias_input"], -1 if unit["coding"] == "bipolar" else 0
    x, t = [bias] * abs(bias) + inputs[row.record - 1], targets[row.record - 1]
    used = first_weights if habit == "first weights" else row.before
    terms = [wi * xi for wi, xi in zip(used, x, strict=True)]
    total = sum(terms[1:] if habit == "no bias" and bias else terms)
    over = total - unit.get("threshold", 0)
    tied = abs(over) <= unit.get("band", 0)
    output = 1 if over > 0 else low
    if tied:
        output = {"low": low, "high": 1, "undecided": Fraction(low + 1, 2)}[unit["tie"]]
    gains = {"hebbian": t if output != t else 0, "difference": t - output, "delta": t - total}
    gain = gains[training["rule"]]
    if habit == "zero sum" and tied:
        gain = 0
    elif habit == "reversed":
        gain = -gain
    elif habit == "always corrects" and output == t:
        gain = t
    rate = 1 if habit == "no rate" else training["rate"]
    change = [rate * gain * (1 if habit == "no inputs" else xi) for xi in x]
    if bias:
        change[0] *= {"no bias": 0, "bias for each input": len(x) - 1}.get(habit, 1)
    after = [wi + di for wi, di in zip(row.before, change, strict=True)]
    if habit == "change as weights" and any(change):
        after = change
    return replace(row, x=x, t=t, total=total, output=output, change=change, after=after)


class Hand(NamedTuple):
    """How a student writes numbers."""

    minus: str = "-"
    point: str = "."
    fractions: bool = False
    brackets: str = "()"

    def number(self, value):
        value = Fraction(value)
        text = f"{float(value) + 0:.10g}"
        if self.fractions or Fraction(text) != value:
            text = str(value)
        return text.replace("-", self.minus).replace(".", self.point)

    def numbers(self, values):
        return [self.number(value) for value in values]

    def vector(self, values):
        inside = ("; " if self.point == "," else ", ").join(self.numbers(values))
        return f"{self.brackets[0]}{inside}{self.brackets[1]}"


PLAIN = Hand()
HANDS = (PLAIN, Hand(minus="−"), Hand(point=","), Hand(fractions=True), Hand(brackets="[]"))


def _names(work, symbol, bias="0"):
    """Such as w0, w1, w2."""
    names = [f"{symbol}{i}" for i in range(1, len(work.exercise.inputs[0]) + 1)]
    first = f"{symbol}0" if bias == "0" else bias
    return [first, *names] if work.exercise.unit["bias_input"] else names


def _bias_last(work, values):
    return [*values[1:], values[0]] if work.exercise.unit["bias_input"] else list(values)


def _inputs(work, row):
    return work.exercise.inputs[row.record - 1]


def _as_printed(work, hand, rows=None):
    yield ["epoch", "record", "x", "t", "sum", "output", "Δw", "w after"]
    for r in work.rows if rows is None else rows:
        change = hand.vector(r.change) if any(r.change) else "none"
        working = hand.numbers([r.t, r.total, r.output])
        yield [
            str(r.epoch),
            str(r.record),
            hand.vector(r.x),
            *working,
            change,
            hand.vector(r.after),
        ]


def _a_column_a_number(work, hand):
    afters = [f"{name} after" for name in _names(work, "w")]
    yield [
        "epoch",
        "record",
        *_names(work, "x"),
        "t",
        "sum",
        "output",
        *_names(work, "Δw"),
        *afters,
    ]
    for r in work.rows:
        yield hand.numbers([r.epoch, r.record, *r.x, r.t, r.total, r.output, *r.change, *r.after])


def _weights_only(work, hand):
    yield ["Step", *_names(work, "W_", bias="Bias")]
    yield ["start", *hand.numbers(work.exercise.training["start"])]
    for number, r in enumerate(work.rows, 1):
        yield [str(number), *hand.numbers(r.after)]


def _dittos(work, hand):
    yield ["Input", "Target", "New weights"]
    for r in work.rows:
        after = "no change" if r.before == r.after else hand.vector(r.after)
        yield [hand.vector(_inputs(work, r)), hand.number(r.t), after]


def _weights_before(work, hand):
    inputs = _names(work, "x")[-len(work.exercise.inputs[0]) :]
    yield [*inputs, "d", *_names(work, "w"), "net", "y", "error"]
    for r in work.rows:
        yield hand.numbers([*_inputs(work, r), r.t, *r.before, r.total, r.output, r.t - r.output])
    yield [*[""] * (len(inputs) + 1), *hand.numbers(work.rows[-1].after), "", "", ""]


def _before_and_after(work, hand):
    """Under two rows of headings."""
    inputs, names = _names(work, "x")[-len(work.exercise.inputs[0]) :], _names(work, "w")
    gap = [""] * (len(names) - 1)
    yield [
        *("Epoch", "Inputs", *[""] * (len(inputs) - 1), "Desired output"),
        *("Initial weights", *gap, "Actual output", "Final weights", *gap),
    ]
    yield ["", *inputs, "Yd", *names, "Y", *names]
    for r in work.rows:
        yield hand.numbers([r.epoch, *_inputs(work, r), r.t, *r.before, r.output, *r.after])


def _vectors_with_bias_last(work, hand):
    yield ["x", "t", "w·x", "w"]
    for r in work.rows:
        x, after = (hand.vector(_bias_last(work, each)) for each in (r.x, r.after))
        yield [x, *hand.numbers([r.t, r.total]), after]


def _columns_with_bias_last(work, hand):
    x, change, w = (
        _bias_last(work, _names(work, symbol, bias))
        for symbol, bias in (("x", str(work.exercise.unit["bias_input"])), ("Δw", "Δb"), ("w", "b"))
    )
    yield [*x, "Target (t)", "Net input (yin)", "Output (y)", *change, *w]
    for r in work.rows:
        x, change, w = (_bias_last(work, each) for each in (r.x, r.change, r.after))
        yield hand.numbers([*x, r.t, r.total, r.output, *change, *w])


def _corrections_only(work, hand):
    return _as_printed(work, hand, [row for row in work.rows if row.before != row.after])


def _numbered_corrections(work, hand):
    yield ["k", "misclassified", *_bias_last(work, _names(work, "w", bias="b"))]
    yield ["0", "", *hand.numbers(_bias_last(work, work.exercise.training["start"]))]
    for k, r in enumerate((row for row in work.rows if row.before != row.after), 1):
        yield [str(k), f"x{r.record}", *hand.numbers(_bias_last(work, r.after))]


def _a_row_an_epoch(work, hand):
    yield ["epoch", "weights"]
    for epoch, after in {row.epoch: row.after for row in work.rows}.items():
        yield [str(epoch), hand.vector(after)]


def _transposed(work, hand):
    return map(list, zip(*_as_printed(work, hand), strict=True))


def _working_in_cells(work, hand):
    yield ["record", "net = w·x", "ŷ", "w (new)"]
    for r in work.rows:
        pairs = zip(hand.numbers(r.before), hand.numbers(r.x), strict=True)
        total = f"{' + '.join(f'({w})*({x})' for w, x in pairs)} = {hand.number(r.total)}"
        after = f"{hand.vector(r.before)} + {hand.vector(r.change)} = {hand.vector(r.after)}"
        yield [f"P{r.record}", total, hand.number(r.output), after]


def _a_table_an_epoch(work, hand):
    for epoch in dict.fromkeys(row.epoch for row in work.rows):
        yield []
        yield [f"Epoch {epoch}"]
        yield []
        rows = [row for row in work.rows if row.epoch == epoch]
        yield from (cells[2:] for cells in _as_printed(work, hand, rows))


LAYOUTS = {
    "as printed": _as_printed,
    "a column a number": _a_column_a_number,
    "weights only": _weights_only,
    "dittos": _dittos,
    "weights before": _weights_before,
    "before and after": _before_and_after,
    "vectors with the bias last": _vectors_with_bias_last,
    "columns with the bias last": _columns_with_bias_last,
    "corrections only": _corrections_only,
    "numbered corrections": _numbered_corrections,
    "a row an epoch": _a_row_an_epoch,
    "transposed": _transposed,
    "working in cells": _working_in_cells,
    "a table an epoch": _a_table_an_epoch,
}
# These leave steps out, so some mistakes leave no trace in them.
SHORT_LAYOUTS = ("corrections only", "numbered corrections", "a row an epoch")
SUFFIXES = (".csv", ".txt", ".md", ".html", ".tex", ".xlsx", ".ods", ".docx")


def lines(work, layout, hand=PLAIN, preamble=(), *, answers=True):
    """All that is handed in, as rows of cells. A row of one cell is prose, and of none a gap."""
    rows = [[line] for line in preamble]
    rows += [[], *LAYOUTS[layout](work, hand), []]
    if answers:
        rows.append([f"Final weights: {hand.vector(work.final)}"])
        if work.stops is not None:
            rows.append([f"Does it stop? {'Yes' if work.stops else 'No, the weights repeat.'}"])
    return rows


def hand_in(work, layout, suffix, stem="mine", preamble=(), hand=PLAIN):
    """The name and the bytes of a file."""
    return f"{stem}{suffix}", as_file(lines(work, layout, hand, preamble), suffix, hand)


def as_file(rows, suffix, hand=PLAIN):
    if suffix in (".xlsx", ".ods", ".docx"):
        data = io.BytesIO()
        {".xlsx": _workbook, ".ods": _OpenSheet, ".docx": _document}[suffix](rows).save(data)
        return data.getvalue()
    if suffix in (".csv", ".txt"):
        text, comma = io.StringIO(), ";" if hand.point == "," else ","
        csv.writer(text, delimiter=comma if suffix == ".csv" else "\t").writerows(rows)
        return text.getvalue().encode()
    write = {".md": _markdown, ".html": _html, ".tex": _latex}[suffix]
    return "\n\n".join(map(write, _blocks(rows))).encode()


def _blocks(rows):
    """Each paragraph as a string, and each table as a list of rows."""
    table = []
    for cells in [*rows, []]:
        if len(cells) > 1:
            table.append(cells)
            continue
        if table:
            yield table
        table = []
        yield from cells


def _markdown(block):
    if isinstance(block, str):
        return block
    header, *rows = block
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _html(block):
    if isinstance(block, str):
        return f"<p>{html.escape(block)}</p>"
    rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in block)
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _latex(block):
    if isinstance(block, str):
        return block
    rows = (" & ".join(f"${cell}$" if cell else "" for cell in row) for row in block)
    body = "".join(rf"{row} \\ \hline" + "\n" for row in rows)
    body = body.replace("Δ", r"\Delta ").replace("·", r"\cdot ").replace("ŷ", r"\hat{y}")
    return rf"\begin{{tabular}}{{{'c' * len(block[0])}}}" + f"\n{body}" + r"\end{tabular}"


def _as_typed(cell):
    """A spreadsheet keeps what looks like a number as one."""
    try:
        return float(cell)
    except ValueError:
        return cell or None


def _workbook(rows):
    import openpyxl

    book = openpyxl.Workbook()
    for cells in rows:
        book.active.append([_as_typed(cell) for cell in cells])
    return book


class _OpenSheet(NamedTuple):
    rows: list

    def save(self, data):
        import zipfile

        space = "urn:oasis:names:tc:opendocument:xmlns"
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        rows = (
            "".join(cell.format(html.escape(each)) for each in row or [""]) for row in self.rows
        )
        spaces = " ".join(
            f'xmlns:{name}="{space}:{name}:1.0"' for name in ("office", "table", "text")
        )
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr(
                "META-INF/manifest.xml",
                f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0"/>',
            )
            archive.writestr(
                "content.xml",
                f"<office:document-content {spaces}><office:body><office:spreadsheet>"
                '<table:table table:name="Sheet1">'
                + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
                + "</table:table></office:spreadsheet></office:body></office:document-content>",
            )


def _document(rows):
    import docx

    document = docx.Document()
    for block in _blocks(rows):
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        table = document.add_table(len(block), len(block[0]))
        for row, cells in zip(table.rows, block, strict=True):
            for cell, text in zip(row.cells, cells, strict=True):
                cell.text = text
    return document


def as_pdf(rows, *, ruled=False, pages=1):
    """Centred cells in Courier, as a word processor lays them out. With `ruled`, each has a box."""
    ink, y = [], 1500

    def put(text, x):
        escaped = text.replace("Δ", "d").replace("(", r"\(").replace(")", r"\)")
        ink.append(f"BT /F 10 Tf {x} {y} Td ({escaped}) Tj ET")

    for block in _blocks(rows):
        y -= 30
        if isinstance(block, str):
            put(block, 20)
            continue
        widths = [6 * max(map(len, column)) + 14 for column in zip(*block, strict=True)]
        for cells in block:
            x, y = 20, y - 16
            for cell, width in zip(cells, widths, strict=True):
                put(cell, x + width / 2 - 3 * len(cell))
                ink += [f"{x} {y - 4} {width} 16 re S"] * ruled
                x += width
    stream = "\n".join(ink)
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>"
    page = "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 2000 1600] /Contents 3 0 R"
    kids = " ".join(f"{4 + number} 0 R" for number in range(pages))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {pages} >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        *[f"{page} /Resources << /Font << /F {font} >> >> >>"] * pages,
    ]
    text, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + index + end).encode("cp1252", "replace")
