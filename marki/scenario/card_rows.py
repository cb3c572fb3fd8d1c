"""Rows from the sources of cards: pictures, stimuli and text art."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marki import limits
from marki.chance import Stream, generator
from marki.data.pictures import Cards
from marki.data.pictures.lighting import CardRows, Lighting, blank_notices, cell_values, lighting_of
from marki.data.rows import Rows
from marki.errors import InputError, naming
from marki.scenario.preparation import lightings
from marki.scenario.rigs import rig_type
from marki.scenario.scenario import Scenario
from marki.scenario.settings import RETINA_SIDE, Source
from marki.scenario.typed import read_label, typed_targets


def read_cards(source: Source, scenario: Scenario, trained: Rows | None) -> CardRows:
    """The rows of a source of cards. New ones are lit as the `trained` rows were."""
    allowed = lightings(scenario) if trained is None else [lighting_of(trained)]
    rows = card_rows(_cards(source, scenario, trained, allowed), allowed[0])
    if source.patterns is None:
        return rows
    return replace(rows, labels=typed_targets(source.targets, len(rows)))


def card_rows(cards: Cards, lighting: Lighting) -> CardRows:
    """A row of 0s and 1s for each card, with a notice for each picture that came out blank."""
    _, height, width = cards.cells.shape
    labels = {text: read_label(text) for text in set(cards.labels)}
    return CardRows(
        cell_values(cards.cells),
        ([labels[text] for text in cards.labels],),
        shape=(height, width),
        names=cards.names,
        notices=blank_notices(cards.names, cards.cells),
        lighting=lighting,
        trial=cards.trial,
    )


def _cards(
    source: Source, scenario: Scenario, trained: Rows | None, allowed: Sequence[Lighting]
) -> Cards:
    side = rig_type(scenario).retina_side(scenario)
    if source.images:
        from marki.data.pictures.images import read_classes

        size = (trained and trained.shape) or side or RETINA_SIDE
        return read_classes(source.images, size, allowed)
    if source.stimuli:
        return stimuli(source, scenario, Stream.RECORDS if trained is None else Stream.TEST)
    return _patterns(source.patterns or (), side)


def stimuli(source: Source, scenario: Scenario, stream: Stream) -> Cards:
    """The cards of a source of stimuli, as the scenario's seed draws them from this stream."""
    from marki.data.generated.stimuli import draw_stimuli

    return draw_stimuli(
        str(source.stimuli),
        classes=[str(name) for name in source.classes or scenario.records.classes] or None,
        typefaces=source.typeface,
        count=source.count,
        shift=source.shift,
        rotation=float(source.rotation),
        noise=float(source.noise),
        side=rig_type(scenario).retina_side(scenario) or RETINA_SIDE,
        rng=generator(scenario.training.seed, stream),
    )


def _patterns(patterns: Sequence[str], side: int | None) -> Cards:
    """On the teaching rig there is no `side`: a pattern has one sensor for each cell."""
    from marki.data.pictures.resampling import resample
    from marki.data.pictures.text_art import read_art

    limits.refuse_over(limits.CELLS, len(patterns) * (side or 1) ** 2, "cells in the patterns")
    cards = []
    for number, art in enumerate(patterns, 1):
        with naming(f"pattern {number}"):
            card = read_art(art)
            cards.append(resample(card, side) if side else card)
            if cards[-1].shape != cards[0].shape:
                raise InputError("its size differs from that of the first. Pad it with dots.")
    blank = np.zeros((0, side or RETINA_SIDE, side or RETINA_SIDE), bool)
    return Cards(np.array(cards) if cards else blank, [""] * len(cards), [])
