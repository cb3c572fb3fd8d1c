"""The last rows of the worked table, as a chart."""

from collections.abc import Sequence

import numpy as np

from marki.charts.polygons import Frame
from marki.charts.shapes import NO_AXIS, Annotation, Area, Chart, Polyline, Shape
from marki.exact.numerals import short
from marki.report.worked import WIDEST, WorkedTable
from marki.runs.step import Step
from marki.scenario.problem import Problem

ROWS = 20
_GAP = 3  # letters between columns


def worked_table(problem: Problem, steps: Sequence[Step]) -> Chart:
    """A row for each of up to `ROWS` steps, with the corrections shaded. A unit is one letter."""
    table = WorkedTable(problem, brief=problem.knobs > WIDEST, show=short)
    rows = [table.header, *map(table.row, steps)]
    rights = np.cumsum([max(map(len, column)) + _GAP for column in zip(*rows, strict=True)])
    frame = Frame(0, float(rights[-1] + _GAP / 2), -ROWS - 0.5, 0.6)
    shapes: list[Shape] = [Polyline(np.array([(0, -0.5), (frame.right, -0.5)]), "dim", 1.5)]
    for line, step in enumerate(steps, 1):
        if step.mistake:
            band = Frame(0, frame.right, -line - 0.45, -line + 0.45)
            shapes += [Area(band.corners, "change", 0.12), Annotation((1.2, -line), "✗", "change")]
    for line, row in enumerate(rows):
        cells = zip(rights.tolist(), row, strict=True)
        shapes += [
            Annotation((x, -line), cell, "text" if line else "dim", "right") for x, cell in cells
        ]
    return Chart("Worked table", frame, NO_AXIS, NO_AXIS, shapes, wide=True)
