"""The shapes of each view, against figures worked by hand or found by another library."""

import itertools

import numpy as np
import pytest
from matplotlib.path import Path as Outline
from sklearn.svm import LinearSVC

import marki
from marki.charts.catalogue import offered
from marki.charts.cube import section
from marki.charts.plots import charts_of
from marki.charts.polygons import Frame, area, common_part, pieces
from marki.charts.proof import margin_of
from marki.charts.shapes import Annotation, Area, Arrow, Markers, Polyline
from marki.charts.weights import picture_shape
from marki.runs.setup import set_up

SQUARE = [[-1, -1], [-1, 1], [1, -1], [1, 1]]


def chart_of(result, view, page=0):
    return charts_of(result, [view])[page]


def shapes(chart, kind, **fields):
    found = (shape for shape in chart.shapes if isinstance(shape, kind))
    return [s for s in found if all(getattr(s, name) == fields[name] for name in fields)]


def inks_at(chart, points):
    """The ink of the last area that is painted over each point."""
    inks = np.full(len(points), None)
    for shape in shapes(chart, Area):
        inks[Outline(shape.points).contains_points(points)] = shape.ink
    return inks.tolist()


def points_in(frame, count=400):
    return np.random.default_rng(0).uniform(frame[::2], frame[1::2], (count, 2)).round(5)


def test_lines_in_general_position_cut_a_plane_as_steiner_says():
    angles = np.linspace(0, 2.5, 6)
    tangents = np.column_stack([np.ones(6), np.cos(angles), np.sin(angles)])
    polygons = pieces(tangents, Frame(-9, 9, -9, 9))
    assert len(polygons) == 1 + 6 + 6 * 5 // 2
    assert sum(map(area, polygons)) == pytest.approx(18 * 18)


def test_tangents_of_a_circle_leave_a_regular_polygon():
    angles = np.arange(60) * np.pi / 30
    tangents = np.column_stack([np.ones(60), np.cos(angles), np.sin(angles)])
    assert area(common_part(tangents, Frame(-3, 3, -3, 3).corners)) == pytest.approx(
        60 * np.tan(np.pi / 60)
    )


def test_the_boundary_of_or_is_the_textbooks():
    chart = chart_of(marki.run("or"), "boundary")
    (line,) = shapes(chart, Polyline, ink="text")
    assert sorted(line.points.tolist()) == [[-2, 1], [1, -2]]
    assert chart.equation == "0.5 + 0.5·x₁ + 0.5·x₂ = 0"
    assert [(*arrow.tail, *arrow.tip) for arrow in shapes(chart, Arrow)] == [(0, 0, 0.5, 0.5)]


def test_wrong_records_are_marked():
    # After one step w = (−0.5, 0.5, 0.5), so the two mixed records sum to −0.5.
    (wrong,) = shapes(chart_of(marki.run("or", steps=1), "boundary"), Markers, symbol="badge")
    assert wrong.points.tolist() == [[-1, 1], [1, -1]]


@pytest.mark.parametrize("prepare", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("rig", "share"),
    [({}, 1), ({"hidden": {"units": 5}}, 1), ({"hidden": {"units": 30}}, 0.98)],
    ids=["straight", "in pieces", "on a grid"],
)
def test_the_regions_are_the_machines_answers(rig, share, classes, prepare):
    rng = np.random.default_rng(classes)
    inputs = rng.integers((90, -5), (110, 5), (12, 2)) + np.array([0.5, 0])
    scenario = marki.Scenario(inputs, np.arange(12) % classes, prepare=prepare, **rig)
    result = marki.run(scenario, readout="last", epochs=5, start="random")
    chart = chart_of(result, "boundary")
    points = points_in(chart.frame)
    agree = np.equal(inks_at(chart, points), result.predict(points))
    assert agree.mean() >= share - (0.005 if prepare else 0)  # the sensors round to 0.001


def test_association_units_bend_the_boundary_round_xor():
    chart = chart_of(marki.run("xor-solved"), "boundary")
    assert inks_at(chart, np.array(SQUARE)) == [0, 1, 1, 0]


def test_the_read_out_and_the_test_records_are_shown():
    rows, test = [*SQUARE, [0, 0]], {"inputs": [[3, 3]], "targets": [1]}
    scenario = marki.Scenario(rows, [-1, 1, 1, 1, -1], test=test)
    result = marki.run(scenario, readout="averaged", epochs=2)
    chart = chart_of(result, "boundary")
    mean = np.mean([np.array(step.weights[0], float) for step in result.steps], axis=0)
    (line,) = shapes(chart, Polyline, name="averaged read-out")
    assert mean[0] + line.points @ mean[1:] == pytest.approx([0, 0], abs=1e-12)
    assert shapes(chart, Markers, hollow=True)[0].points.tolist() == [[3, 3]]
    assert not shapes(chart_of(marki.run("or"), "boundary"), Polyline, ink="good")


def test_a_column_that_is_not_shown_follows_the_two_that_are():
    two = np.random.default_rng(2).integers(-9, 9, (20, 2))
    rest = np.array([[2, 1], [-1, 3]])
    scenario = marki.Scenario(np.hstack([two, two @ rest + 4]), two[:, 0] > two[:, 1])
    result = marki.run(scenario, readout="last")
    chart = chart_of(result, "boundary")
    points = points_in(chart.frame)
    assert inks_at(chart, points) == result.predict(np.hstack([points, points @ rest + 4]))


def test_the_plane_through_the_middle_of_a_cube_is_a_regular_hexagon():
    corners = section(np.array([0.0, 1, 1, 1]))
    assert {*map(tuple, corners.round(9))} == {*itertools.permutations((-1, 0, 1))}
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    assert sides == pytest.approx([2**0.5] * 6)
    assert not len(section(np.array([4.0, 1, 1, 1])))


def test_or_and_nand_put_xors_high_records_on_one_corner():
    chart = chart_of(marki.run("xor-hidden"), "hidden")
    low, high = (shapes(chart, Markers, ink=number)[0].points for number in (0, 1))
    assert low.tolist() == [[-1, 1], [1, -1]]
    assert high.round().tolist() == [[1, 1], [1, 1]]
    assert inks_at(chart, np.vstack([low, high])) == [0, 0, 1, 1]


def test_seen_edge_on_a_settled_machine_has_each_class_on_its_own_side():
    chart = chart_of(marki.run("circles"), "hidden")
    low, high = (shapes(chart, Markers, ink=n, hollow=False)[0].points for n in (0, 1))
    assert low[:, 0].max() < 0 < high[:, 0].min()


def test_the_cone_lies_between_the_two_tightest_records():
    # w₁ + 2w₂ > 0, 2w₁ + w₂ < 0 and w₁ + w₂ > 0 leave the angle from (−1, 2) to (−1, 1).
    scenario = marki.Scenario([[1, 2], [2, 1], [1, 1]], [1, -1, 1], unit={"bias_input": 0})
    result = marki.run(scenario, rate=1, start=[2, -2])
    chart = chart_of(result, "weights")
    cone = max(shapes(chart, Area), key=lambda shape: shape.shade).points
    slopes = [y / x for x, y in cone.tolist() if abs(x) > 1e-9]
    assert (min(slopes), max(slopes), cone[:, 0].max()) == pytest.approx((-2, -1, 0))
    turns = [turn.tolist() for a in shapes(chart, Arrow) if (turn := a.tip - a.tail).any()]
    assert turns[0] == [1, 2]
    assert len(turns) == result.corrections
    assert {*map(tuple, turns)} <= {(1, 2), (-2, -1), (1, 1)}


def test_xor_has_no_cone():
    assert "nothing is left" in chart_of(marki.run("xor"), "weights").caption


def test_the_bounds_of_or_meet_at_nine_corrections():
    # R = √3. The best u is (1, 1, 1)/√3, so γ = 1/√3.
    chart = chart_of(marki.run("or", rate=1), "proof")
    floor, ceiling = (line.points for line in shapes(chart, Polyline, dashed=True))
    assert floor[:, 1] == pytest.approx(floor[:, 0] / 3**0.5)
    assert ceiling[:, 1] == pytest.approx((3 * ceiling[:, 0]) ** 0.5)
    assert shapes(chart, Markers, ink="text")[0].points[0] == pytest.approx((9, 27**0.5))
    assert shapes(chart, Polyline, name="w·u")[0].points[-1] == pytest.approx((3, 3**0.5))


@pytest.mark.parametrize("seed", range(4))
def test_a_run_keeps_between_the_bounds_of_the_widest_margin(seed):
    inputs = np.random.default_rng(seed).integers(-6, 7, (14, 3))
    targets = np.where(inputs @ (2, -1, 3) > 0.5, 1, -1)
    result = marki.run(marki.Scenario(inputs, targets), rate=0.5)
    x = np.column_stack([np.ones(14), inputs])
    svm = LinearSVC(C=1e6, loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**7)
    gamma, radius = 1 / np.linalg.norm(svm.fit(x, targets).coef_), np.linalg.norm(x, axis=1).max()
    assert margin_of(result.problem)[:2] == pytest.approx((radius, gamma), rel=1e-5)
    chart = chart_of(result, "proof")
    (k, length), (_, along) = (shapes(chart, Polyline, name=n)[0].points.T for n in ("‖w‖", "w·u"))
    assert k[-1] == result.corrections
    assert (0.5 * gamma * k <= along + 1e-4).all()
    assert (along <= length + 1e-9).all()
    assert (length <= 0.5 * radius * k**0.5 + 1e-9).all()


def test_xor_has_only_the_upper_bound():
    chart = chart_of(marki.run("xor"), "proof")
    assert len(shapes(chart, Polyline, dashed=True)) == 1
    assert "no γ" in chart.caption


def test_the_bowl_has_level_contours_round_the_least_squares_weights():
    x, t = np.array([[1, 2], [2, 1], [1, 1], [-1, 3]]), np.array([1, -1, 1, 1])
    scenario = marki.Scenario(x, t, unit={"bias_input": 0})
    chart = chart_of(marki.run(scenario, rule="delta", rate=0.02, epochs=3), "error")
    (bottom,) = shapes(chart, Markers, symbol="cross")[0].points
    assert bottom == pytest.approx(np.linalg.solve(x.T @ x, x.T @ t))
    contours = shapes(chart, Polyline, ink="dim")
    assert len(contours) >= 9
    for contour in contours:
        losses = np.square(t - contour.points @ x.T).sum(axis=1) / 2
        assert losses == pytest.approx(losses[0], rel=1e-3)


def test_the_error_curve_agrees_with_the_figures_by_epoch():
    result = marki.run("moons", records={"gap": -0.4}, test={"points": "moons"}, epochs=15)
    chart, rows = chart_of(result, "curve"), result.by_epoch
    test, training = (line.points[1:-1, 1] for line in shapes(chart, Polyline))
    records = len(result.problem.records)
    assert training == pytest.approx([100 * row["wrong"] / records for row in rows])
    assert test == pytest.approx([100 * (1 - row["test_accuracy"]) for row in rows])
    bars = shapes(chart, Area)[0].points[1:-1:2, 1]
    assert bars == pytest.approx([100 * row["corrections"] / records for row in rows])


@pytest.mark.parametrize("epochs", [4000, 6000], ids=["followed", "leapt over"])
def test_the_curve_of_a_long_run_has_few_points_and_all_at_the_ends_of_epochs(epochs):
    chart = chart_of(marki.run("xor", epochs=epochs), "curve")
    (bars,), (curve,) = shapes(chart, Area), shapes(chart, Polyline)
    ends = curve.points[:, 0]
    assert 900 < len(ends) <= 2001
    assert (ends[-1], np.diff(ends).max(), set(ends % 1)) == (epochs, 4, {0})
    assert set(bars.points[1:-1, 1]) == {100}  # every record of XOR is a correction


@pytest.mark.parametrize(
    ("name", "settings", "views"),
    [
        ("or", {}, "boundary weights proof error table scope"),
        ("or", {"start": "random"}, "boundary weights error table scope"),
        ("xor-hidden", {}, "boundary hidden weights proof error table scope"),
        ("alphabet", {"steps": 0}, "weights error table scope"),
        ("oja", {"steps": 0}, "boundary weights table scope"),
    ],
)
def test_only_the_views_that_suit_are_offered(name, settings, views):
    assert offered(marki.run(name, **settings).problem) == views.split()


def test_a_cone_too_narrow_for_its_name_is_named_in_the_key():
    narrow = marki.Scenario([[10, 9], [9, 10]], [1, -1], unit={"bias_input": 0})
    for named, in_key in (("weight-space", False), (narrow, True), ("latch", True)):
        chart = chart_of(marki.run(named), "weights")
        assert [shape.name for shape in chart.key] == (["every record right"] if in_key else [])
        assert bool(shapes(chart, Annotation, text="every record right")) != in_key


def test_a_cut_through_the_bowl_says_that_the_bottom_may_lie_off_it():
    assert "may lie off this cut" in chart_of(marki.run("delta", steps=9), "error").caption
    assert not chart_of(marki.run("delta", steps=9, unit={"bias_input": 0}), "error").caption


def test_no_marker_hides_the_head_of_the_weights_arrow():
    kinds = [type(shape) for shape in chart_of(marki.run("or", rate=1), "boundary").shapes]
    assert Markers not in kinds[kinds.index(Arrow) :]


@pytest.mark.parametrize(
    ("lines", "shape"),
    [
        (["1,0,1,0,1,0,1,0,1,x", "0,1,0,1,0,1,0,1,0,o"], (3, 3)),
        (["sun,hot,dry,x", "rain,mild,damp,o", "fog,cool,wet,o"], None),
    ],
)
def test_nine_columns_are_a_picture_and_nine_words_are_not(tmp_path, lines, shape):
    header = ",".join([*"abcdefghi"[: lines[0].count(",")], "class"])
    (tmp_path / "nine.csv").write_text("\n".join([header, *lines * 4]))
    problem = set_up(tmp_path / "nine.csv").problem
    assert (problem.records.rows.width, picture_shape(problem)) == (9, shape)
