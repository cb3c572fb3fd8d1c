"""What each lesson on limits and layers claims."""

import math
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from scipy import ndimage

import marki
from marki.scenario.catalogue import TOPICS, load
from marki.sweeps.capacity import separable_share

LESSONS = [
    "xor-hidden",
    "circles",
    "moons",
    "weight-space",
    "proof",
    "parity",
    "connected",
    "capacity",
]
COVER = {5: 1, 8: 0.7734, 10: 0.5, 12: 0.2744, 15: 0.0898}  # for five knobs


@pytest.mark.parametrize("name", LESSONS)
def test_a_lessons_title_asks(name):
    assert load(name).title.endswith("?")


def test_the_list_is_by_topic(cli):
    blocks = [block.splitlines() for block in cli("list").out.split("\n\n")]
    assert {topic: tuple(line.split()[0] for line in lines) for topic, *lines in blocks} == TOPICS


def test_each_correction_keeps_to_both_halves_of_the_proof():
    analysis, steps = marki.analyze("proof"), marki.run("proof").steps
    # The widest line is x₁ = x₂, so u = (0, 1, −1)/√2 and γ = 1/√2. The longest x is (1, −3, −2).
    assert (analysis.mistake_bound, analysis.corrections) == (28, 15)
    for k, step in zip(accumulate(step.moved for step in steps), steps, strict=True):
        (w,) = step.weights
        assert w[1] - w[2] >= k
        assert sum(each**2 for each in w) <= 14 * k


def test_the_moons_settle_while_apart_and_never_once_they_overlap():
    gaps = {"records.gap": [0.1, -0.4]}
    apart, hooked = marki.sweep("moons", gaps, seeds=4, jobs=1, prove=True).groups
    assert apart.verdicts == {"settled": 4}
    assert [run.separable for run in hooked.runs] == [False] * 4
    assert "settled" not in hooked.verdicts


def test_only_the_hidden_units_make_the_circles_separable():
    assert marki.analyze(load("circles").without("hidden"), epochs=1).separable is False
    assert marki.run("circles", engine="numeric").test_accuracy > 0.95


def multipliers(analysis):
    return sorted(analysis.groups[0].proof.contradiction.values())


@pytest.mark.parametrize(("width", "units", "seed"), [(2, 9, 0), (4, 512, 0), (5, 3000, 1)])
def test_parity_is_impossible_until_a_unit_reads_every_input(width, units, seed):
    def analysis(reads):
        association = {"reads": reads, "units": max(units, 512) if reads == width else units}
        return marki.analyze("parity", records={"width": width}, association=association, seed=seed)

    assert analysis(width - 1).separable is False
    assert analysis(width).run.verdict == "settled"
    x, targets = analysis(width - 1).groups[0].x.counts, analysis(width).problem.records.targets
    assert not (x * targets).sum(axis=0).any()  # each unit fires for as many odd rows as even


def test_the_cards_of_connected_have_as_many_pieces_as_their_labels_say():
    rows = marki.run("connected").problem.records.rows
    pieces = [ndimage.label(card)[1] for card in rows.values.counts.reshape(4, 20, 20)]
    assert pieces == [{"one": 1, "two": 2}[label.text] for label in rows.labels[0]]


@pytest.mark.parametrize("seed", range(3))
def test_connected_is_impossible_with_patches_and_learnt_with_the_random_plugboard(seed):
    for patch in (8, 17):
        analysis = marki.analyze("connected", association={"patch": patch}, seed=seed)
        assert (analysis.separable, multipliers(analysis)) == (False, [1, 1, 1, 1])
    plain = load("connected").without("association").with_settings({"association": {}})
    learnt = marki.run(plain, seed=seed)
    assert (learnt.verdict, learnt.wrong_now) == ("settled", 0)
    assert marki.run("connected", association={"patch": 20}, seed=seed).weights == learnt.weights


def test_patches_keep_their_size_and_cover_the_retina():
    cells = marki.run("connected").problem.rig.wiring.cells
    assert max(np.ptp(cells // 20, axis=1).max(), np.ptp(cells % 20, axis=1).max()) == 7
    assert len(np.unique(cells)) == 400


@pytest.mark.parametrize(("name", "key"), [("parity", "reads"), ("connected", "patch")])
def test_restricted_wires_are_saved_and_cannot_be_narrowed_afterwards(name, key, tmp_path):
    marki.run(name, steps=3).save(saved := tmp_path / "saved.json")
    assert marki.run(saved, steps=4).weights == marki.run(name, steps=7).weights
    with pytest.raises(marki.InputError, match=f"need an association.{key} of"):
        marki.run(saved, association={key: 2})
    with pytest.raises(marki.InputError, match="not both"):
        marki.run(name, association={"patch": 2, "reads": 2})


def test_covers_formula():
    assert {n: round(float(separable_share(n, 5)), 4) for n in COVER} == COVER
    assert all(separable_share(2 * d, d) == Fraction(1, 2) for d in range(1, 30))


def test_the_capacity_sweep_lies_within_sampling_error_of_covers_formula():
    seeds = 150
    sweep = marki.sweep("capacity", {"records.count": list(COVER)}, seeds=seeds, jobs=1, steps=0)
    for group, share in zip(sweep.groups, COVER.values(), strict=True):
        error = math.sqrt(share * (1 - share) / seeds)
        assert abs(group.spread("separable").mean - share) <= 2.5 * error
    lines = {line.get_label(): line for line in sweep.plot().axes[0].lines}
    assert lines["Cover's formula"].get_ydata() == pytest.approx(list(COVER.values()), abs=1e-4)


def test_a_sweep_proves_only_when_asked_and_gives_the_formula_only_where_it_holds(cli):
    asked = cli("sweep", "or", "--vary", "records.gate=or,xor", "--measure", "separable").out
    assert [line.split()[-1] for line in asked.splitlines()[-2:]] == ["100%", "0%"]
    assert "Cover" not in asked + cli("sweep", "capacity", "--set", "hidden.units=3").out
    assert "separable" not in cli("sweep", "or").out
    header, row = cli("sweep", "capacity", "--seeds", 2, "--format", "csv").out.splitlines()
    assert (header.split(",")[-1], row.split(",")[-1]) == ("cover", "0.5")
    assert cli("sweep", "capacity", "--seeds", 2, "--plot", "share.png").status == 0
    with pytest.raises(marki.InputError, match="prove=True"):
        marki.sweep("or").plot("separable")


@pytest.mark.parametrize(("width", "reads"), [(3, 2), (3, 3), (6, 6), (7, 7), (7, 9)])
def test_a_machine_of_limited_order_opens_though_photocells_are_left_over(width, reads, tmp_path):
    """400 photocells do not divide among these inputs, and the rest belong to none."""
    trained = marki.run("parity", records={"width": width}, association={"reads": reads}, steps=9)
    trained.save(tmp_path / "parity.json")
    assert marki.load(tmp_path / "parity.json").weights == trained.weights
