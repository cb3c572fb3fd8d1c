"""Telling a picture's figure from its ground."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Levels = NDArray[np.floating[Any]]  # from 0 to 1

_FAINTEST = 0.05  # less contrast than this is the grain of the paper
_CUT = 0.35  # the share of the strongest ink that counts as figure
_ICON = 32  # pixels: too few to show lighting


def find_figure(picture: Image.Image) -> NDArray[np.bool_]:
    """Which pixels of an RGBA picture are the figure, whatever its colour."""
    pixels = np.array(picture, dtype=np.float32).transpose(2, 0, 1) / 255
    colours, opaque = pixels[:3].copy(), pixels[3] > _CUT * pixels[3].max()
    if opaque.mean() < 0.85:  # more is clear than a photograph's rounded corners
        return np.asarray(opaque)
    if not opaque.all():
        colours[:, ~opaque] = np.median(colours[:, opaque], axis=1, keepdims=True)

    ground = np.median(_rim(colours), axis=-1)[:, None, None]
    drawn = max(picture.size) <= _ICON or picture.getcolors(16) or np.isin(ground, (0, 1)).all()
    ink = (abs(colours - ground) if drawn else _photographed_ink(colours, ground)).max(axis=0)
    noise = _FAINTEST + 2 * np.median(_rim(ink))
    figure = ink > max(noise, _CUT * ink.max())
    return np.asarray(figure if figure.any() or opaque.all() else opaque)


def _rim(levels: Levels) -> Levels:
    """The outermost pixels, which are taken to be mostly ground."""
    edges = levels[..., 0, :], levels[..., -1, :], levels[..., 1:-1, 0], levels[..., 1:-1, -1]
    return np.concatenate(edges, axis=-1)


def _photographed_ink(colours: Levels, ground: Levels) -> Levels:
    """How much of the light on the paper each pixel takes away, in sun or in shadow."""
    from scipy import ndimage

    reach = max(colours.shape) // 12
    grey = colours.mean(axis=0)
    # Strong ink lies further from the ground than the lighting does. Faint ink does not,
    # but it skews the fine detail its own way.
    lightness = grey.max() + grey.min() - 2 * ground.mean()
    if abs(lightness) < 0.4:
        lightness = np.mean((grey - ndimage.uniform_filter(grey, reach)) ** 3)
    if lightness > 0:
        colours, ground = 1 - colours, 1 - ground

    # Closing wipes out the strokes, and leaves the paper with its shadows and any solid figure.
    paper = ndimage.grey_closing(colours, size=(1, reach, reach))
    # Unlike a shadow, a solid is nearly black or has a sharp outline all the way round.
    outline = (paper - ndimage.minimum_filter(paper, size=(1, 5, 5))).max(axis=0) > _FAINTEST
    solid = (paper < ground / 3) | (ndimage.binary_fill_holes(outline) & ~outline)
    paper = np.where(solid, paper.max(axis=(1, 2), keepdims=True), paper)
    return np.asarray((paper - colours) / paper.clip(min=0.25))
