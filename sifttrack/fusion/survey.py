"""What each view shows of each fitted body, and what foreground is left over. Compiled."""

import numpy as np

from sifttrack.camera.records import COLOUR_BINS
from sifttrack.fusion.canvas import Sheets
from sifttrack.fusion.fit import SMALL_FIGURE
from sifttrack.fusion.painting import (
    BAND_OF_SLAB,
    BANDS,
    BEHIND,
    CLAIMED,
    OPEN,
    SLAB_WEIGHTS,
    extent,
    figure_area,
    leg_cost,
    paint_others,
    place,
    worth,
)
from sifttrack.geometry.figure import SLABS, WAIST
from sifttrack.kernels import compiled, inner

# What a survey tells of each view. The first six are shares of the figure's whole area.
IN_PICTURE = 0
VISIBLE = 1  # behind nobody, and not where the view is blind
SHOWN = 2  # foreground among that
GAIN = 3  # how much better the view is explained with this body than without
SHARED = 4  # overlapping someone else's figure
FRESH = 5  # shown, and was background until lately
AREA = 6  # pixels
HEAD_IN_VIEW = 7  # 0 to 1: how much of the head is in the picture and behind nobody
HEADED = 8  # how much more foreground the head has than is unexplained beside it: a van or a screen has no neck
FIGURES = 9
LATELY = 2.0  # seconds
BESIDE_HEAD, HEAD_ROWS = (1.6, 3.2), 0.75  # in the head's half-widths from its middle, and of its height
BLINDING = 1.2  # per metre walked
CLEAR_FILL = 0.6  # how much of a figure is foreground where nothing hides it


@inner
def survey_head(
    mask: np.ndarray, slabs: np.ndarray, layers: np.ndarray, window: tuple[int, int, int, int]
) -> tuple[float, float]:
    """HEAD_IN_VIEW and HEADED."""
    left, top, right, bottom = window
    middle, half = (slabs[1, 0] + slabs[1, 2]) / 2, (slabs[1, 2] - slabs[1, 0]) / 2
    crown, chin = (slabs[0, 1], slabs[1, 3]) if slabs[0, 1] < slabs[1, 1] else (slabs[0, 3], slabs[1, 1])
    chin = crown + HEAD_ROWS * (chin - crown)
    first, last = int(np.floor(min(crown, chin) + 0.5)), int(np.floor(max(crown, chin) + 0.5))
    judged, head, beside = 1.0, 0.0, 0.0
    for side in range(-1, 2):
        near, far = (side * BESIDE_HEAD[0], side * BESIDE_HEAD[1]) if side else (-0.8, 0.8)
        start, end = (
            int(np.floor(middle + half * min(near, far) + 0.5)),
            int(np.floor(middle + half * max(near, far) + 0.5)),
        )
        free, filled = 1e-6, 0.0
        for row in range(max(first, top), min(last, bottom)):
            for column in range(max(start, left), min(end, right)):
                here = layers[row - top, column - left]
                weight = here[OPEN] * (1 - here[CLAIMED] if side else 1.0)
                free, filled = free + weight, filled + weight * mask[row, column] / 255
        area = max((last - first) * (end - start), 1)
        if side:
            beside = max(beside, filled / area)
        else:
            judged, head = free / area, filled / free
    return judged, head - beside


@compiled
def survey_body(
    sheets: Sheets, crowd: np.ndarray, tastes: np.ndarray, own: int, gap_cost: float, passage: float, legless: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The figures above per view, and the body's colours per view, band and bin, as shares of its area.

    The blind map learns from the body with weight `passage`. A `legless` one may be hidden up to the waist.
    """
    views = len(sheets.usable)
    figures, colours = np.zeros((views, FIGURES)), np.zeros((views, BANDS, COLOUR_BINS), np.float32)
    slabs = np.empty((SLABS, 4))
    for view in range(views):
        depth = place(sheets, view, crowd[own], slabs)
        if depth < 0:
            continue
        window, area = (
            extent(slabs, slabs[0, 2] - slabs[0, 0], sheets.sizes[view]),
            figure_area(slabs, sheets.sizes[view]),
        )
        left, top, right, bottom = window
        layers = paint_others(sheets, view, crowd, tastes, own, depth, window, gap_cost)
        sums = figures[view]
        sums[AREA] = area
        sums[HEAD_IN_VIEW], sums[HEADED] = survey_head(sheets.masks[view], slabs, layers, window)
        for slab in range(SLABS):
            band = BAND_OF_SLAB[slab]
            for row in range(max(int(slabs[slab, 1] + 0.5), top), min(int(slabs[slab, 3] + 0.5), bottom)):
                for column in range(max(int(slabs[slab, 0] + 0.5), left), min(int(slabs[slab, 2] + 0.5), right)):
                    here, share = layers[row - top, column - left], sheets.masks[view, row, column] / 255
                    pixel = SLAB_WEIGHTS[slab] / area
                    exposed, alone = pixel * here[OPEN], pixel * here[OPEN] * (1 - here[CLAIMED])
                    due = leg_cost(sheets.trodden[view, row, column]) if legless and slab >= WAIST else 1.0
                    telling = share + (1 - share) * sheets.sight[view, row, column] * due
                    sums[IN_PICTURE] += pixel
                    sums[SHARED] += pixel - alone
                    sums[VISIBLE] += exposed * telling
                    sums[SHOWN] += exposed * share
                    sums[FRESH] += exposed * share * (sheets.ages[view, row, column] < LATELY)
                    value = worth(sheets, view, row, column, tastes[own, view, band], gap_cost * due)
                    sums[GAIN] += exposed * (value - here[BEHIND])
                    colours[view, band, sheets.colours[view, row, column]] += share * (alone + 0.3 * (exposed - alone))
                    sight = sheets.sight[view, row, column]
                    sight += min(BLINDING * passage * alone / pixel, 1.0) * (share / CLEAR_FILL - sight)
                    sheets.sight[view, row, column] = min(sight, 1.0)
    return figures, colours


def view_weights(figures: np.ndarray) -> np.ndarray:
    """How much each view counts for a body: less where it is only a few pixels."""
    return figures[..., AREA] / (figures[..., AREA] + SMALL_FIGURE)
