"""Someone whom one view has glimpsed, as through a door, has a place that is a guess until the others show them."""

import math
from collections.abc import Sequence

from sifttrack.fusion.body import Body
from sifttrack.fusion.canvas import Canvas
from sifttrack.fusion.survey import SHOWN

SAME_CROWN = 0.25  # metres across the view, at the newcomer's distance


def glimpse_of(newcomer: Body, bodies: Sequence[Body], canvas: Canvas) -> Body | None:
    """The named body that is the newcomer at a wrong distance: its only view shows both heads in one place."""
    for body in bodies if newcomer.witnesses > 1 else ():
        if body.id and body.witnesses and not body.placed:
            calibration = canvas.reduced[int(body.figures[:, SHOWN].argmax())]
            crowns, depths = calibration.project([(*each.floor, each.height) for each in (body, newcomer)])
            if math.dist(*crowns) < SAME_CROWN * calibration.pixels_per_metre(depths[1]):
                return body
    return None
