"""Every shaded region against the machine's own answers, at seeded random points."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path as Outline
from operating import Operator

import marki
from marki.charts.catalogue import makers
from marki.charts.moment import AxisChoice
from marki.charts.plots import charts_of
from marki.charts.shapes import Area, Markers, Polyline
from marki.errors import InputError

SLOW = pytest.mark.slow
RIGS = {
    "straight": ({}, 0.995),  # prepared sensors round to 0.001
    "in pieces": ({"hidden": {"units": 5}}, 0.995),
    "on a grid": ({"hidden": {"units": 12}}, 0.97),
    "of 1960": (
        {"association": {"units": 48, "retina": 4, "excitatory": 2, "inhibitory": 1}},
        0.93,
    ),
}
CONVENTIONS = {
    "unit.coding": ["bipolar", "binary"],
    "unit.tie": ["undecided", "high", "low"],
    "unit.band": [0, 0.5, 3],
    "unit.threshold": [0, 1, -2],
    "unit.compete": [True, False, "all"],
    "hardware.dead": [[], [1]],
    "training.start": ["zeros", "random"],
    "training.steps": [0, 3, 40, 40],
    "training.readout": ["last", "last", "best", "averaged", "voted"],
    "prepare": [False, True],
}


def random_set_up(seed, *, width=2, classes=None, **fixed):
    """A scenario of twelve records, and conventions drawn at random."""
    rng = np.random.default_rng(seed)
    settings = {name: each[rng.integers(len(each))] for name, each in CONVENTIONS.items()}
    if "association" not in fixed:
        settings["unit.bias_input"] = int(rng.integers(-1, 2))
    labels = np.arange(12) % (classes or rng.integers(2, 5))
    return marki.Scenario(rng.integers(-4, 6, (12, width)), labels, **settings | fixed)


def both_charts(scenario, view):
    """The run, and the view's chief chart as a plot has it and as the panel ends with it."""
    result, user = marki.run(scenario), Operator(scenario, (320, 180))
    user.panel.viewing.choose(view)
    user.panel.transport.seek(len(result.steps))
    user.panel.refresh()
    live = makers(view, result.problem)[0](user.panel.machines.instruments[0].view_data.moment, 1.3)
    return result, [charts_of(result, [view])[0], live]


def painted(chart, points):
    """The last area that lies over each point, or None."""
    found = [None] * len(points)
    for shape in chart.shapes:
        if isinstance(shape, Area) and len(shape.points):
            for place in np.flatnonzero(Outline(shape.points).contains_points(points)):
                found[place] = shape
    return found


def classes_at(chart, points):
    return [area.ink if area and area.shade else None for area in painted(chart, points)]


def points_in(frame, count=300):
    return np.random.default_rng(0).uniform(frame[::2], frame[1::2], (count, 2)).round(5)


def agreement(shown, answers):
    return np.mean([a == b for a, b in zip(shown, answers, strict=True)])


def answer_to(total, unit):
    """The class that the manual gives to a sum."""
    if abs(total - unit.threshold) <= unit.band:
        return {"undecided": None, "low": 0, "high": 1}[unit.tie]
    return int(total > unit.threshold)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=SLOW) for n in range(2, 12))])
@pytest.mark.parametrize(("rig", "share"), RIGS.values(), ids=RIGS)
def test_the_boundary_has_the_colours_that_predict_gives(rig, share, seed):
    scenario = random_set_up(seed, **rig)
    result, charts = both_charts(scenario, "boundary")
    if result.readout == "voted":
        share = min(share, 0.95)  # a vote is traced on a grid
    for chart in charts:
        points = points_in(chart.frame)
        assert agreement(classes_at(chart, points), result.predict(points)) >= share


def test_the_marks_of_wrong_records_are_the_read_outs():
    result = marki.run("averaged")
    (chart,) = charts_of(result, ["boundary"])
    rows = result.problem.records.rows.values.floats()
    wrong = np.not_equal(result.predict(rows), result.problem.records.targets[:, 0])
    *_tests, marks = (s for s in chart.shapes if isinstance(s, Markers) and s.ink == "change")
    assert marks.points.tolist() == rows[wrong].tolist()
    assert wrong.sum() != result.wrong_now
    assert {"averaged read-out", "knobs"} <= {shape.name for shape in chart.key}


def test_with_no_teacher_the_colours_take_the_names_that_suit_the_records():
    for labels in ([0, 0, 1, 1], [1, 1, 0, 0]):
        rows = [[-2, -1], [-1, -2], [1, 2], [2, 1]]
        result = marki.run(marki.Scenario(rows, labels), rule="oja", epochs=3)
        assert classes_at(charts_of(result, ["boundary"])[0], rows) == labels


def test_two_targets_have_a_colour_for_each_pair():
    result, charts = both_charts("two-gates", "boundary")
    for chart in charts:
        points = points_in(chart.frame)
        pairs = [(first > 0) + 2 * (second > 0) for first, second in result.predict(points)]
        assert classes_at(chart, points) == pairs


@SLOW
def test_the_corners_of_xor_solved_have_one_colour_each():
    # Beyond the records' range the bars stop sliding, so the answer stays that of the record.
    result, charts = both_charts("xor-solved", "boundary")
    for chart in charts:
        points = points_in(chart.frame, 2000)
        corners = points[(abs(points) > 1.15).all(axis=1)]
        assert classes_at(chart, corners) == [int(x * y < 0) for x, y in corners]
        answers = [{-1: 0, 1: 1}.get(answer) for answer in result.predict(points)]
        assert agreement(classes_at(chart, points), answers) > 0.9


@SLOW
def test_a_plots_own_pixels_are_orange_for_low_and_blue_for_high():
    figure = marki.run("xor-solved").plot("boundary")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    for x, y in itertools.product((-1.9, -1.3, 1.3, 1.9), repeat=2):
        across, up = figure.axes[0].transData.transform((x, y)).astype(int)
        red, _, blue, _ = pixels[up, across]
        assert (blue > red) == (x * y < 0)


@pytest.mark.parametrize("seed", range(8))
def test_the_walls_of_the_box_have_the_colours_that_predict_gives(seed):
    scenario = random_set_up(seed, width=3, classes=2, **{"training.readout": "averaged"})
    result, charts = both_charts(scenario, "boundary")
    rows = result.problem.records.rows.values.floats()
    yaw, pitch = np.radians(AxisChoice()[2:])
    right = np.cos(yaw), np.sin(yaw), 0
    up = -np.sin(yaw) * np.sin(pitch), np.cos(yaw) * np.sin(pitch), np.cos(pitch)
    places = np.random.default_rng(seed).uniform(-1, 1, (3, 100, 3))
    for axis, far_side in enumerate((-1, 1, -1)):
        places[axis, :, axis] = far_side
    places = places.reshape(-1, 3)
    answers = result.predict((rows.min(axis=0) + (places + 1) / 2 * np.ptp(rows, axis=0)).round(5))
    for chart in charts:
        chart.shapes[:] = [s for s in chart.shapes if isinstance(s, Area) and s.ink != "text"]
        assert agreement(classes_at(chart, places @ np.transpose([right, up])), answers) >= 0.99


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("units", [2, 5])
def test_hidden_space_has_the_colour_of_each_sum(units, seed):
    fixed = {"training.readout": "last", "hardware.dead": []}
    scenario = random_set_up(seed, classes=2, hidden={"units": units}, **fixed)
    result, charts = both_charts(scenario, "hidden")
    weights = np.array(result.weights[0], float)
    for chart in charts:
        points = points_in(chart.frame)
        sums = points[:, 0]
        if units == 2:
            sums = scenario.unit.bias_input * weights[0] + points @ weights[-2:]
        assert classes_at(chart, points) == [answer_to(total, scenario.unit) for total in sums]


@pytest.mark.parametrize("seed", range(8))
def test_weight_space_is_greener_where_more_records_are_right(seed):
    fixed = {"training.readout": "last", "hardware.dead": [], "prepare": False}
    rows, labels = [[3, 1], [-1, 2], [1, -2], [-2, -1]], [1, 1, 0, 0]
    scenario = random_set_up(seed, **fixed).with_settings(
        {"records": {"inputs": rows, "targets": labels}}
    )
    result, charts = both_charts(scenario, "weights")
    bias = scenario.unit.bias_input * float(result.weights[0][0])
    for chart in charts:
        points, shades = points_in(chart.frame), {}
        for point, area in zip(points, painted(chart, points), strict=True):
            answers = [answer_to(bias + point @ row, scenario.unit) for row in rows]
            shades.setdefault(4 * agreement(answers, labels), set()).add(area.shade)
        in_order = [shade for right in sorted(shades) for shade in shades[right]]
        assert len(in_order) == len(shades)
        assert in_order == sorted(set(in_order))


def test_weights_on_their_way_to_overflow_give_the_printed_line_or_no_plot():
    result = marki.run("or", rule="delta", rate=1, epochs=100)
    (chart,) = charts_of(result, ["boundary"])
    (line,) = (shape for shape in chart.shapes if isinstance(shape, Polyline))
    # Printed: −2.53414e+72 − 6.38952e+72·x₁ − 1.2255e+73·x₂ = 0
    assert 2.53414 + line.points @ (6.38952, 12.255) == pytest.approx([0, 0], abs=1e-3)
    loss = charts_of(result, ["loss"])[0].shapes[0].points[-1, 1]
    assert loss == pytest.approx(3.95e146, rel=0.01)
    with pytest.raises(InputError, match="too large to draw"):
        marki.run("or", rule="delta", rate=1, epochs=200).plot()


@pytest.mark.parametrize("view", ["boundary", "weights", "error"])
def test_the_panel_says_when_the_weights_are_too_large_to_draw(view):
    user = Operator(rule="delta", rate=1, epochs=400)
    user.panel.viewing.choose(view)
    for step, drawn in ((400, True), (1500, False)):
        user.panel.transport.seek(step)
        assert ("too large to draw" not in user.words()) == drawn


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("rig", [{}, {"hidden": {"units": 5}}], ids=["straight", "in pieces"])
def test_the_colours_bend_where_a_sensor_saturates(rig, classes):
    rows = np.random.default_rng(classes).uniform(0, 1, (60, 2)).round(2)
    labels = (rows.sum(axis=1) * classes // 2).astype(int)
    rows[0, 0], rows[1, 1] = 5000, -900
    result, charts = both_charts(
        marki.Scenario(rows, labels, prepare=True, epochs=2, **rig), "boundary"
    )
    for chart in charts:
        assert max(chart.frame.width, chart.frame.height) < 5
        points = points_in(chart.frame)
        assert agreement(classes_at(chart, points), result.predict(points)) >= 0.98


def test_a_run_that_cannot_be_plotted_is_still_reported(cli):
    status, out, err = cli("run", "or", "--rule=delta", "--rate=1", "--epochs=200", "--plot=b.png")
    assert (status, Path("b.png").exists()) == (2, False)
    assert "Boundary:" in out
    assert "too large to draw" in err
