"""The last rows of the worked table as a chart, set just as a terminal shows them."""

from collections.abc import Sequence

from marki.charts.polygons import Frame
from marki.charts.shapes import Annotation, Area, Chart, Shape
from marki.exact.numerals import short
from marki.report.document import Grid, as_text
from marki.report.worked import WIDEST, WorkedTable
from marki.runs.step import Step
from marki.scenario.problem import Problem

ROWS = 20
_LEAST_WIDTH = 100  # letters, so that those of a narrow table are not too large


def brief_table(problem: Problem) -> WorkedTable:
    """The worked table as the views show it, with few digits, and no vectors if they are long."""
    return WorkedTable(problem, brief=problem.knobs > WIDEST, show=short)


def worked_table(problem: Problem, steps: Sequence[Step]) -> Chart:
    """A row for each of up to `ROWS` steps, with the corrections shaded. A unit is one letter."""
    table = brief_table(problem)
    lines = list(as_text(Grid(table.header, map(table.row, steps))))
    half = max(_LEAST_WIDTH, len(lines[1]) + 6) / 2
    shapes: list[Shape] = []
    for row, step in enumerate(steps, 2):  # under the heading and its rule
        if step.mistake:
            band = Frame(-half, half, -row - 0.45, -row + 0.45)
            shapes.append(Area(band.corners, "change", 0.12))
            shapes.append(Annotation((1.5 - half, -row), "✗", "change"))
    shapes += [Annotation((0, -row), line, "text", typed=True) for row, line in enumerate(lines)]
    frame = Frame(-half, half, -ROWS - 1.5, 0.6)
    return Chart("Worked table", frame, shapes)
