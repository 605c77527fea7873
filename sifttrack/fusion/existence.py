"""Whether a body is a person: it must keep explaining more of the views than its upkeep."""

import math

import numpy as np

from sifttrack.fusion import survey
from sifttrack.fusion.body import WALKING_SPEED, Body
from sifttrack.fusion.boxes import placed_boxes
from sifttrack.fusion.canvas import Canvas
from sifttrack.fusion.leftovers import CONTRADICTION, LIMB
from sifttrack.settings.fusion import FusionSettings

WITNESS = 0.2  # share of a figure that a view must show as foreground
GAIN_MEMORY, FILL_MEMORY = 0.3, 1.0
HEAD_MEMORY, TRIAL_HEAD_MEMORY, HEAD_JUDGED = 3.0, 1.0, 0.5
STANDING_PROOF = 15.0  # times the proof, for someone whom two views show but who stays in one place
PLAINLY_HEADED, HEADED, HEADLESS = 0.55, 0.3, 0.1
LOWEST_SEATED, LOWEST_STANDING, TALLEST, STOOD = 1.0, 1.35, 2.12, 1.5  # metres, and seconds
MISSHAPEN = 3.0  # upkeeps
TALL, DOOR_SWING, LONG_TALL = 1.92, 1.3, 1.0  # metres, and seconds
NEARLY_TALL, NEARLY_TALL_PROOF = 1.85, 5.0  # more proof gives the figure on a door the time to reach its top
STALE = 0.15  # the share of a still thing's foreground that may be fresh
GROWTH_AHEAD = 2  # fits for which a figure that is still growing is taken to go on
LONE_PROOF, MOST_ABSENT = 8.0, 2  # more proof for each camera beyond the second, while only one shows a body
TINY, TINY_HEADED, TINY_WIDTH = 200.0, 0.7, 1.1  # mask pixels; a tiny figure with less of a head must be slimmer
GONE, LEAVING_TIME = 0.12, 0.2  # share of a figure left in all pictures, and seconds
TRIAL_TIME = 0.3  # for which a body on trial may explain nothing
MOVED, MOVED_IN_ONE_VIEW, ESTABLISHING_WALK = 0.1, 0.2, 0.8  # metres


def judge(body: Body, figures: np.ndarray, step: float, settings: FusionSettings) -> None:
    """Weigh one instant's survey of a body."""
    body.figures = figures
    gain = visible = shown = inside = 0.0
    was_lone, body.witnesses, body.misfit = body.witnesses == 1, 0, 0.0
    for view, weight in zip(figures.tolist(), survey.view_weights(figures).tolist(), strict=True):
        gain += weight * view[survey.GAIN] * (1 if view[survey.GAIN] > 0 else CONTRADICTION)
        visible, shown = visible + weight * view[survey.VISIBLE], shown + weight * view[survey.SHOWN]
        inside += view[survey.IN_PICTURE]
        body.misfit = max(body.misfit, view[survey.VISIBLE] - view[survey.SHOWN])
        body.witnesses += view[survey.SHOWN] > WITNESS
    if not body.id and _has_slid(body, was_lone):
        body.forget_walk()
    body.placed |= bool(body.id) and body.witnesses > 1
    if body.held_for <= 0:
        _judge_head(body, figures, step)
    if body.id and (_is_misshapen(body) or body.door):
        gain = min(gain, -MISSHAPEN * settings.upkeep)
    elif body.id and body.limb:
        gain = min(gain, 0.0)
    body.stood_for += step * (body.height > LOWEST_STANDING or body.witnesses > 1)
    body.tall_for += step * (body.height > TALL)
    body.gain += (gain - body.gain) * min(step / GAIN_MEMORY, 1)
    if visible > WITNESS:
        body.fill += (shown / visible - body.fill) * min(step / FILL_MEMORY, 1)
    body.proof = max(body.proof + (gain - settings.upkeep) * step, 0.0)
    headless = body.headed < HEADLESS and body.head_seen >= HEAD_MEMORY
    if headless:
        gain = min(gain, 0.0)
    elif body.held_for > 0:
        gain = max(gain, settings.upkeep)
    body.held_for -= step
    patience = settings.hidden_time if body.id else TRIAL_TIME
    rate = 1 / LEAVING_TIME if inside < GONE else (1 - gain / settings.upkeep) / patience
    body.doubt = max(body.doubt + min(rate, 1 / LEAVING_TIME) * step, 0.0)
    walked = body.travelled > ESTABLISHING_WALK and body.headed > PLAINLY_HEADED
    stayed = body.witnesses > 1 and body.head_seen >= HEAD_MEMORY and body.headed > HEADED
    body.established = bool(body.id) and not (headless or body.door) and (body.established or walked or stayed)


def ceiling(body: Body) -> float:
    """The height that a fit may give. Someone who stands before a changing screen must not grow into it."""
    stands = body.established and body.headed > PLAINLY_HEADED and body.speed < WALKING_SPEED
    return max(body.height, TALL) if stands else math.inf


def _has_slid(body: Body, was_lone: bool) -> bool:
    """A figure slides along one view's ray until another shows it, and over a thing that the background is learning."""
    if was_lone and body.witnesses > 1 and body.height > NEARLY_TALL:
        return True
    return bool(body.figures[:, survey.FRESH].sum() < STALE * body.figures[:, survey.SHOWN].sum())


def _is_misshapen(body: Body) -> bool:
    """A body grows to fit a screen, or sinks to fit a shadow. People sit, but not that low, nor before they stood."""
    lowest = LOWEST_SEATED if body.witnesses > 1 or body.stood_for > STOOD else LOWEST_STANDING
    return not lowest < body.height < TALLEST


def _judge_head(body: Body, figures: np.ndarray, step: float) -> None:
    """Average the best view's verdict, over the instants in which any view has one."""
    verdicts = [headed for judged, headed in figures[:, survey.HEAD_IN_VIEW :].tolist() if judged > HEAD_JUDGED]
    if verdicts and step > 0:
        body.head_seen = min(body.head_seen + step, HEAD_MEMORY if body.id else TRIAL_HEAD_MEMORY)
        body.headed += (max(verdicts) - body.headed) * min(step / body.head_seen, 1)


def is_ripe(body: Body, canvas: Canvas, settings: FusionSettings) -> bool:
    """Whether a body on trial has earned an id."""
    if (
        body.id
        or not body.witnesses
        or body.height > TALLEST
        or body.proof < _proof_needed(body, canvas, settings.proof)
    ):
        return False
    # A screen's corner or a chair's back can pass for a poor head, in one view or at an odd height.
    plausible = (
        LOWEST_STANDING < body.height < TALL and np.count_nonzero(body.figures[:, survey.IN_PICTURE] > WITNESS) > 1
    )
    headed = body.headed > (HEADED if plausible else PLAINLY_HEADED)
    if not headed and (body.head_seen > 0 or body.travelled < ESTABLISHING_WALK):
        return False
    believed = body.vouched or body.detected or _is_lively(body, canvas, settings)
    return believed and not (is_limb(body, canvas) or is_door(body, canvas))


def _proof_needed(body: Body, canvas: Canvas, usual: float) -> float:
    # Where many cameras look, someone whom only one shows is probably beyond a door, and their place is a guess.
    absent = min(max(int(canvas.sheets.usable.sum()) - 2, 0), MOST_ABSENT) * (body.witnesses < 2)
    factor = max(1 + LONE_PROOF * absent, NEARLY_TALL_PROOF * (body.height > NEARLY_TALL))
    # Far away, the end of a van has as much of a head as a few pixels can show. It takes longer to tell them apart.
    tiny = all(view[survey.AREA] < TINY for view in body.figures.tolist() if view[survey.IN_PICTURE] > WITNESS)
    if tiny and body.headed < TINY_HEADED:
        return math.inf if body.width > TINY_WIDTH else usual * max(factor, STANDING_PROOF)
    return usual * factor


def _is_lively(body: Body, canvas: Canvas, settings: FusionSettings) -> bool:
    if body.witnesses < 2:
        return _moved(body, canvas) > MOVED_IN_ONE_VIEW
    return body.travelled > MOVED or (body.proof > STANDING_PROOF * settings.proof and body.headed > PLAINLY_HEADED)


def _moved(body: Body, canvas: Canvas) -> float:
    """Metres from its birthplace. One view cannot tell a walk from the fit's settling in depth, so there only motion
    in the picture counts."""
    if body.witnesses > 1:
        return body.travelled
    calibration = canvas.reduced[int((body.figures[:, survey.SHOWN] + canvas.sheets.usable).argmax())]
    pixels, depths = calibration.project([(*body.birthplace, 0.0), (*body.floor, 0.0)])
    return math.dist(*pixels) / calibration.pixels_per_metre(depths[1])


def is_door(body: Body, canvas: Canvas) -> bool:
    """A door's leaf can be as slim as a person, but it is taller than nearly all of them, and stays on its hinges."""
    tall = body.height + GROWTH_AHEAD * body.growth > TALL or body.tall_for > LONG_TALL
    return tall and not (body.established or body.detected) and _moved(body, canvas) < DOOR_SWING


def is_limb(body: Body, canvas: Canvas) -> bool:
    """Whether the body lies in one picture only, on a much taller region: an arm that passes for someone far away."""
    views = [view for view, share in enumerate(body.figures[:, survey.IN_PICTURE].tolist()) if share > WITNESS]
    if len(views) != 1:
        return False
    view = views[0]
    box, _ = placed_boxes([body], canvas.reduced[view])
    return bool(box[0, 3] - box[0, 1] < LIMB * canvas.region_heights(view, (box[:, :2] + box[:, 2:]) / 2)[0])
