"""What a body would gain on each pixel of one view, given everyone else. Compiled.

A crowd is an array of states (x, y, height, width, vx, vy), with `tastes`: per body, camera, band and colour bin,
what a foreground pixel of that colour is worth to that body. A body of width 0 is left out.
"""

import numpy as np

from sifttrack.fusion.canvas import Sheets
from sifttrack.geometry.figure import FOOT_REACH, SLABS, WAIST, place_figure
from sifttrack.geometry.projection import FOCAL
from sifttrack.kernels import inlined, inner, inner_allocating

BAND_OF_SLAB = np.array([0, 0, 1, 1, 2, 3, 4, 4])
BANDS = 5
SLAB_WEIGHTS = np.array([1.5, 1.5, 1.0, 1.0, 1.0, 1.0, 1.3, 1.6])  # the two ends say most about a body's distance
FRINGE = 0.45  # a body hides others fully within 1 - FRINGE/2 of its half-width, and not at all beyond 1 + FRINGE
BUST = 0.3  # the least share of a figure that counts as a whole one
BLUR = 0.3  # mask pixels by which a figure looks larger, since a pixel that it only grazes is foreground
OVERHEAD_COST = 2.0  # of unexplained foreground just above the head, or a figure could settle a head too low
LEG_SLAB = 6
HIDDEN_LEGS = 0.1  # of their usual cost, for legs that are missing where nobody has ever shown: behind a table
OPEN, BEHIND, CLAIMED, LAYERS = 0, 1, 2, 3


@inlined
def place(sheets: Sheets, view: int, state: np.ndarray, slabs: np.ndarray) -> float:
    """`place_figure` at the view's own stamp. The depth is negative too where the view is not usable."""
    if not sheets.usable[view] or state[3] == 0:
        return -1.0
    lag = sheets.lags[view]
    x, y = state[0] + lag * state[4], state[1] + lag * state[5]
    depth = place_figure(sheets.cameras[view], x, y, state[2], state[3], slabs)
    for slab in range(SLABS):
        slabs[slab, 0], slabs[slab, 2] = slabs[slab, 0] - BLUR, slabs[slab, 2] + BLUR
    slabs[0, 1] -= BLUR
    slabs[SLABS - 1, 3] += BLUR + FOOT_REACH * sheets.cameras[view, FOCAL] / depth
    return depth


@inner
def extent(slabs: np.ndarray, margin: float, size: np.ndarray) -> tuple[int, int, int, int]:
    """The pixels around a figure, with `margin` pixels to each side and half as many above and below."""
    left, top, right, bottom = 1e6, 1e6, -1e6, -1e6
    for slab in range(SLABS):
        left, top = min(left, slabs[slab, 0]), min(top, slabs[slab, 1])
        right, bottom = max(right, slabs[slab, 2]), max(bottom, slabs[slab, 3])
    left, right = min(max(left - margin, 0), size[0]), min(max(right + margin + 1, 0), size[0])
    top, bottom = min(max(top - margin / 2, 0), size[1]), min(max(bottom + margin / 2 + 1, 0), size[1])
    return int(left), int(top), int(right), int(bottom)


@inner
def figure_area(slabs: np.ndarray, size: np.ndarray) -> float:
    """The weighted area against which a figure's gain counts. Where the head shows, the rest may be out of sight."""
    whole, inside, head_shows = 1e-6, 0.0, True
    for slab in range(SLABS):
        left, top, right, bottom = slabs[slab, 0], slabs[slab, 1], slabs[slab, 2], slabs[slab, 3]
        area = SLAB_WEIGHTS[slab] * (right - left) * (bottom - top)
        part = max(min(right, size[0]) - max(left, 0), 0) * max(min(bottom, size[1]) - max(top, 0), 0)
        whole, inside = whole + area, inside + SLAB_WEIGHTS[slab] * part
        head_shows &= slab > 0 or SLAB_WEIGHTS[slab] * part > area / 2
    return max(inside, BUST * whole) if head_shows else whole


@inlined
def worth(sheets: Sheets, view: int, row: int, column: int, taste: np.ndarray, gap_cost: float) -> float:
    """What one pixel gives the body that owns it."""
    share = sheets.masks[view, row, column] / 255
    return share * taste[sheets.colours[view, row, column]] - (1 - share) * gap_cost * sheets.sight[view, row, column]


@inner_allocating
def paint_others(
    sheets: Sheets,
    view: int,
    crowd: np.ndarray,
    tastes: np.ndarray,
    own: int,
    own_depth: float,
    window: tuple[int, int, int, int],
    gap_cost: float,
) -> np.ndarray:
    """Per pixel of the window: how OPEN those in front leave it, how far it is CLAIMED from behind, and what it
    is worth to those BEHIND."""
    left, top, right, bottom = window
    layers = np.zeros((bottom - top, right - left, LAYERS), np.float32)
    layers[:, :, OPEN] = 1
    slabs = np.empty((SLABS, 4))
    for other in range(len(crowd)):
        if other == own:
            continue
        depth = place(sheets, view, crowd[other], slabs)
        for slab in range(SLABS if depth > 0 else 0):
            middle, half = (slabs[slab, 0] + slabs[slab, 2]) / 2, (slabs[slab, 2] - slabs[slab, 0]) / 2
            reach = half * (1 + FRINGE)
            taste = tastes[other, view, BAND_OF_SLAB[slab]]
            for row in range(max(int(slabs[slab, 1] + 0.5), top), min(int(slabs[slab, 3] + 0.5), bottom)):
                for column in range(max(int(middle - reach), left), min(int(middle + reach + 1), right)):
                    cover = min(max((reach - abs(column + 0.5 - middle)) / (1.5 * FRINGE * half), 0.0), 1.0)
                    here = layers[row - top, column - left]
                    if depth < own_depth:
                        here[OPEN] *= 1 - cover
                    else:
                        cover *= 1 - here[CLAIMED]
                        here[BEHIND] += cover * worth(sheets, view, row, column, taste, gap_cost)
                        here[CLAIMED] += cover
    return layers


@inner_allocating
def gain_table(
    sheets: Sheets,
    view: int,
    crowd: np.ndarray,
    tastes: np.ndarray,
    own: int,
    window: tuple[int, int, int, int],
    gap_cost: float,
) -> None:
    """Write the integral image, over the window, of what body `own` would gain by covering each pixel."""
    left, top, right, bottom = window
    slabs, table = np.empty((SLABS, 4)), sheets.tables[view]
    layers = paint_others(sheets, view, crowd, tastes, own, place(sheets, view, crowd[own], slabs), window, gap_cost)
    table[0, : right - left + 1] = 0
    for row in range(top, bottom):
        slab = 0
        while slab < SLABS - 1 and (row + 0.5 > slabs[slab, 3]) == (slabs[0, 1] < slabs[SLABS - 1, 1]):
            slab += 1
        taste, total = tastes[own, view, BAND_OF_SLAB[slab]], 0.0
        table[row - top + 1, 0] = 0
        for column in range(left, right):
            here = layers[row - top, column - left]
            total += here[OPEN] * (worth(sheets, view, row, column, taste, gap_cost) - here[BEHIND])
            table[row - top + 1, column - left + 1] = table[row - top, column - left + 1] + total


@inlined
def table_at(table: np.ndarray, window: tuple[int, int, int, int], u: float, v: float) -> float:
    width, height = window[2] - window[0], window[3] - window[1]
    u, v = min(max(u - window[0], 0.0), width - 1e-3), min(max(v - window[1], 0.0), height - 1e-3)
    # Unsigned indices spare Numba's test for negative ones.
    left, top, right, bottom = np.uintp(int(u)), np.uintp(int(v)), np.uintp(int(u) + 1), np.uintp(int(v) + 1)
    u, v = u - int(u), v - int(v)
    upper = table[top, left] + u * (table[top, right] - table[top, left])
    return upper + v * (table[bottom, left] + u * (table[bottom, right] - table[bottom, left]) - upper)


@inlined
def box_sum(
    table: np.ndarray, window: tuple[int, int, int, int], left: float, top: float, right: float, bottom: float
) -> float:
    """The sum of a box's pixels, from an integral image over the window."""
    below = table_at(table, window, right, bottom) - table_at(table, window, left, bottom)
    return below - table_at(table, window, right, top) + table_at(table, window, left, top)


@inlined
def leg_cost(trodden: float) -> float:
    """The share of their usual cost that missing legs have."""
    return HIDDEN_LEGS + (1 - HIDDEN_LEGS) * trodden


@inlined
def slab_cost(trodden: np.ndarray, window: tuple[int, int, int, int], slab: np.ndarray, down: float) -> float:
    """`leg_cost` on a slab's axis, so far `down` it."""
    row = min(max(int(slab[1] + down * (slab[3] - slab[1])), window[1]), window[3] - 1)
    column = min(max(int((slab[0] + slab[2]) / 2), window[0]), window[2] - 1)
    return leg_cost(trodden[row, column])


@inner
def figure_sum(table: np.ndarray, trodden: np.ndarray, window: tuple[int, int, int, int], slabs: np.ndarray) -> float:
    """A figure's gain, from an integral image over the window. It may be hidden from the feet up to the waist."""
    total, hidden = 0.0, True
    for k in range(SLABS - 1, -1, -1):
        part = SLAB_WEIGHTS[k] * box_sum(table, window, slabs[k, 0], slabs[k, 1], slabs[k, 2], slabs[k, 3])
        if hidden and WAIST <= k < LEG_SLAB and part < 0:
            part *= slab_cost(trodden, window, slabs[k], 0.75)
        total += part
        if k == LEG_SLAB:
            cost = slab_cost(trodden, window, slabs[SLABS - 1], 0.0) if total < 0 else 1.0
            total, hidden = total * cost, cost < 1
    left, crown, right, brow = slabs[0, 0], slabs[0, 1], slabs[0, 2], slabs[0, 3]
    return total - OVERHEAD_COST * max(box_sum(table, window, left, crown - 2 * (brow - crown), right, crown), 0.0)
