"""Choosing the lighting that suits a set of training pictures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from marki.data.labels import LabelColumn
from marki.data.pictures.lighting import (
    CardRows,
    Lighting,
    LightingTrial,
    blank_notices,
    cell_values,
)

_MOST_TRIED = 600  # pictures: scoring takes the cube of this in time
_TOO_ALIKE = 0.85  # cards of two classes that are as alike as this differ by chance
_RARE = 0.25  # cards found in a smaller share of the pictures are likely to be chance shapes


def lit_to_suit(rows: CardRows, training: Sequence[int]) -> CardRows:
    """All the rows of a trial, under the lighting that suits those at the `training` places.

    That is the usual one for such pictures, unless another tells their classes apart clearly
    better. No other row has any say.
    """
    trial, places = rows.trial, np.array(training, np.intp)
    assert trial is not None
    usual, *others = _usual_first(trial, places)
    chosen = usual
    if others and rows.labels and len(places):
        tried, classes = _sample(rows.labels[0], places)
        right = {each: _recognised(cells[tried], classes) for each, cells in trial.cells.items()}
        for other in others:
            if _clearly_better(right[other], right[chosen]):
                chosen = other
    cells = trial.cells[chosen]
    return replace(
        rows,
        values=cell_values(cells),
        notices=blank_notices(rows.names, cells),
        lighting=chosen,
        trial=None,
        cards_found=int(trial.on_card[places].sum()) if chosen.finds_card else 0,
        outscored=usual if chosen != usual else None,
    )


def _usual_first(trial: LightingTrial, places: NDArray[np.intp]) -> list[Lighting]:
    """The lightings in order of preference. A framed figure copes best with new pictures."""
    photographs = trial.plain[places].sum() < len(places) / 2
    stray_cards = 0 < trial.on_card[places].sum() < _RARE * len(places)
    return sorted(
        trial.cells,
        key=lambda lighting: (
            (lighting.method == "brightness") != photographs,
            lighting.finds_card == stray_cards,
            lighting.method != "framed",
        ),
    )


def _sample(
    labels: LabelColumn, places: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Places spread evenly over these, and a number for the class of each."""
    tried = places[np.linspace(0, len(places) - 1, min(len(places), _MOST_TRIED)).astype(int)]
    numbers: dict[object, int] = {}
    return tried, np.array([numbers.setdefault(labels[row], len(numbers)) for row in tried])


def _recognised(cards: NDArray[np.bool_], classes: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For each card, whether a classifier that was fitted to all the others names its class.

    Two cards are as alike as the share of random association units on which they would agree. A
    ridge regression on that likeness stands in for the machine, since it gives every left-out
    answer from one inverse.
    """
    light = cards.reshape(len(cards), -1).astype(float)
    light -= light.mean(axis=1, keepdims=True)
    light /= np.linalg.norm(light, axis=1, keepdims=True).clip(min=1e-9)
    likeness = 1 - np.arccos((light @ light.T).clip(-1, 1)) / np.pi
    np.fill_diagonal(likeness, 1)
    targets = np.eye(classes.max() + 1)[classes]
    inverse = np.linalg.inv(likeness + 0.01 * np.eye(len(cards)))
    answers = targets - inverse @ targets / inverse.diagonal()[:, None]
    alone = np.bincount(classes)[classes] == 1  # and so cannot be left out
    # A big disc and a small one, once framed, differ only in the jags of their pixels.
    distinct = likeness.max(axis=1, where=classes != classes[:, None], initial=0) < _TOO_ALIKE
    return np.asarray(distinct & (alone | (answers.argmax(axis=1) == classes)))


def _clearly_better(right: NDArray[np.bool_], rival: NDArray[np.bool_]) -> bool:
    """By two standard errors of a sign test; or, among very few pictures, by half of them."""
    gain, disputed = int(right.sum() - rival.sum()), int((right != rival).sum())
    return bool(gain > 0 and gain >= min(2 * disputed**0.5, len(right) / 2))
