"""Setting and marking the delta rule, whose decimals students must round."""

import random
import tomllib
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest

from marki.classroom.marking.marks import mark_file as mark
from marki.runs.setup import set_up
from marki.scenario.scenario import Scenario

OR = [[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, 1, 1, 1]


def by_hand(inputs, targets, *, places=4, carries=True, error=lambda t, a: t - a):
    """Three epochs at a rate of 0.1. A student who `carries` works on from the rounded numbers."""

    def written(value):
        return value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)

    used = written if carries else Decimal
    w, lines = [Decimal(0)] * 3, ["sum,w0,w1,w2"]
    for row, t in [*zip(inputs, targets, strict=True)] * 3:
        x = [1, *row]
        a = used(sum(wi * xi for wi, xi in zip(w, x, strict=True)))
        w = [wi + used(Decimal("0.1") * error(t, a) * xi) for wi, xi in zip(w, x, strict=True)]
        lines.append(",".join(f"{float(written(value)):g}" for value in (a, *w)))
    return lines


def marked(tmp_path, lines, records=OR):
    (tmp_path / "mine.csv").write_text("\n".join(lines))
    return mark(set_up(Scenario(*records, rule="delta", rate=0.1)), tmp_path / "mine.csv")


@pytest.mark.parametrize("carries", [True, False])
@pytest.mark.parametrize("places", [2, 3])
def test_rounding_is_never_marked_wrong_and_a_slip_is(tmp_path, places, carries):
    for seed in range(15):
        rng = random.Random(seed)
        records = [[rng.randint(-3, 3), rng.randint(-3, 3)] for _ in range(4)], [1, -1, -1, 1]
        lines = by_hand(*records, places=places, carries=carries)
        assert marked(tmp_path, lines, records).right, seed
        *cells, last = lines[5].split(",")
        lines[5] = ",".join([*cells, f"{float(last) + 0.05:.{places}f}"])
        assert marked(tmp_path, lines, records).marking.wrong[0].step.done == 5, seed


def sign(a):
    return (a > 0) - (a < 0)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (lambda t, a: t - sign(a), "every row: taking the error from the output"),
        (lambda t, a: 0 if sign(a) == t else t - a, "every row: leaving the weights alone"),
        (lambda t, a: a - t, "every row: taking the error the wrong way round"),
        (lambda t, a: 2 * (t - a), "--set training.rate=0.2"),
    ],
)
def test_the_usual_mistakes_are_named(tmp_path, error, words):
    marking = marked(tmp_path, by_hand(*OR, error=error))
    assert words in str(marking)


@pytest.mark.parametrize(
    "options", ["--kind run --kind step", "--set training.batch=true --set unit.coding=binary"]
)
def test_a_quiz_has_keys_that_are_right_and_pass_check(cli, options):
    made = cli(
        "quiz", "--rule", "delta", "--rate", "0.1", "--count", 2, "--no-plots", *options.split()
    )
    assert made.status == 0
    assert "for one epoch" in Path("quiz/sheet.md").read_text()
    for number in ("01", "02"):
        assert cli("check", f"quiz/exercise-{number}.toml", "quiz/key.md").status == 0
        assert cli("verify", f"quiz/key-{number}.toml").status == 0
    key = tomllib.loads(Path("quiz/key-01.toml").read_text())
    w = start = key["training"]["start"]
    for row, t in zip(key["records"]["inputs"], key["records"]["targets"], strict=True):
        x = [1, *row]
        a = sum(wi * xi for wi, xi in zip(start if "batch" in options else w, x, strict=True))
        w = [wi + 0.1 * (t - a) * xi for wi, xi in zip(w, x, strict=True)]
    assert key["expect"]["weights"] == pytest.approx(w)


def test_no_quiz_asks_whether_it_stops(cli):
    assert "never stops" in cli("quiz", "--rule", "delta", "--kind", "stop").err
