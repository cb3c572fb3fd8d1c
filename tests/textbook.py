"""The threshold rules in plain fractions, sharing no code with marki, and random problems."""

from fractions import Fraction

from hypothesis import strategies as st


def worked(inputs, targets, unit, training):
    """(sum, output, weights) after each step, in table order. Targets are True for high."""
    low = -1 if unit["coding"] == "bipolar" else 0
    tie = {"low": low, "high": 1, "undecided": Fraction(low + 1, 2)}[unit["tie"]]
    w, rate, rule = list(training["start"]), training["rate"], training["rule"]
    for step in range(training["steps"]):
        x = [unit["bias_input"]] * abs(unit["bias_input"]) + inputs[step % len(inputs)]
        high = targets[step % len(inputs)]
        a, t = sum(wi * xi for wi, xi in zip(w, x, strict=True)), 1 if high else low
        over = a - unit["threshold"]
        y = tie if abs(over) <= unit["band"] else 1 if over > 0 else low
        if rule == "margin":
            side = 1 if high else -1
            near = side * a <= 0 or a * a < training["margin"] ** 2 * sum(wi * wi for wi in w)
            gain = side * near
        else:
            gain = {"hebbian": t * (y != t), "difference": t - y, "forced": t}[rule]
        w = [wi + rate * gain * xi for wi, xi in zip(w, x, strict=True)]
        yield a, y, w


def numbers(scale=1):
    return st.builds(
        lambda n, d: Fraction(n, d) * scale, st.integers(-4, 4), st.sampled_from([1, 1, 2, 3, 10])
    )


def lists(items, size):
    return st.lists(items, min_size=size, max_size=size)


@st.composite
def exercises(draw):
    """Arguments for `worked`, at sizes on both sides of every integer width."""
    width, records = draw(st.integers(1, 4)), draw(st.integers(1, 6))
    sizes = st.sampled_from([1, 1, 1, 1, 31, 8_000, 2**29, 2**60, 10**30, Fraction(1, 10**20)])
    rule = draw(st.sampled_from(["hebbian", "difference", "forced", "margin"]))
    unit = {
        "coding": draw(st.sampled_from(["bipolar", "binary"])),
        "tie": draw(st.sampled_from(["undecided", "high", "low"])),
        "band": draw(st.sampled_from([0, 0, Fraction(1, 5), 1])),
        "threshold": 0 if rule == "margin" else draw(st.just(0) | numbers()),
        "bias_input": draw(st.sampled_from([1, -1, 0])),
    }
    training = {
        "rule": rule,
        "rate": draw(numbers(draw(sizes)).filter(lambda rate: rate > 0)),
        "start": draw(lists(numbers(draw(sizes)), width + abs(unit["bias_input"]))),
        "margin": draw(st.sampled_from([Fraction(1, 10), Fraction(1, 3), 2])),
        "steps": draw(st.integers(1, 30)),
    }
    inputs = draw(lists(lists(numbers(draw(sizes)), width), records))
    return inputs, draw(lists(st.booleans(), records)), unit, training


@st.composite
def scenarios(draw):
    """Keywords for a Scenario: any rule, order, rig and number of response units."""
    width, records = draw(st.integers(1, 3)), draw(st.integers(1, 6))
    labels = draw(
        st.sampled_from([st.booleans(), st.sampled_from("abcde"), lists(st.booleans(), 2)])
    )
    rule = draw(
        st.sampled_from(
            [
                *("hebbian", "difference", "hebbian", "difference", "forced", "margin"),
                *("spontaneous", "sigmoid", "logistic", "hebb-unsupervised", "oja"),
            ]
        )
    )
    unsupervised = rule in ("hebb-unsupervised", "oja")
    training = {
        "rule": rule,
        "rate": "0.001" if unsupervised else draw(st.sampled_from(["0.5", "0.1", "1/3", 2])),
        "start": draw(st.sampled_from(["zeros", "random"])),
        "order": draw(
            st.sampled_from(["table", "reverse", "shuffle", [*range(1, records + 1), 1]])
        ),
        "seed": draw(st.integers(0, 5)),
        "batch": draw(st.sampled_from([False, False, True])),
        draw(st.sampled_from(["max_epochs", "epochs", "steps"])): draw(st.integers(1, 12)),
    }
    if rule in ("hebbian", "difference") and not training["batch"]:
        training["quantised"] = draw(st.booleans())
    if rule in ("forced", "spontaneous", "oja"):
        training["decay"] = draw(st.sampled_from([0, "0.1"]))
    if rule == "logistic":
        training["prior"] = draw(st.sampled_from([0, "0.5"]))
    unit = {
        "coding": draw(st.sampled_from(["bipolar", "binary"])),
        "tie": draw(st.sampled_from(["undecided", "high", "low"])),
        "band": draw(st.sampled_from([0, 0, "0.2"])),
        "compete": draw(st.booleans()),
    }
    keywords = {"unit": unit, "training": training, "targets": draw(lists(labels, records))}
    if draw(st.booleans()):
        unit["bias_input"] = draw(st.sampled_from([1, -1, 0]))
    else:
        keywords["association"] = {"units": draw(st.integers(3, 14)), "retina": 4}
        if not unsupervised and rule not in ("sigmoid", "logistic"):
            one_unit = isinstance(keywords["targets"][0], bool)
            training["system"] = draw(st.sampled_from(["alpha", "gamma", *["beta"] * one_unit]))
    return keywords | {"inputs": draw(lists(lists(numbers(), width), records))}
