"""All bodies in the room: their fit, births, deaths and names."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from sifttrack.fusion import clues, existence
from sifttrack.fusion.body import WALKING_SPEED, Body
from sifttrack.fusion.boxes import placed_boxes
from sifttrack.fusion.canvas import Canvas
from sifttrack.fusion.fit import POSE, fit_body
from sifttrack.fusion.glimpses import glimpse_of
from sifttrack.fusion.identities import Identities
from sifttrack.fusion.leftovers import Leftovers
from sifttrack.fusion.moves import Moves
from sifttrack.fusion.survey import HEAD_IN_VIEW, IN_PICTURE, SHARED, survey_body
from sifttrack.records import Seed, View
from sifttrack.settings import Settings

NOMINAL_STEP = 0.1  # pictures closer in time than this repeat each other's errors, so each counts less
REVIEW_PERIOD = 0.07  # seconds, at least
AT_REST = 0.2  # m/s
NUDGE_MEMORY = 0.15
# Two figures on one outline would each cling to a side of it and bounce apart, so two people who overlap in
# every view are held to their course, for as long as a crossing takes.
HUDDLED, HUDDLE_AGILITY, CROSSING_TIME = 0.2, 0.25, 1.0
COMPANY = 2.0  # metres
THING_PROOF, THING_HEIGHT = 0.1, 1.35  # a low body that stays on trial is a thing, and keeps others off it
MOST_BODIES, MOST_BIRTHS = 64, 3
BIRTH_GAIN = 1.7  # times the upkeep
DUBIOUS_GAIN, SURE_GAIN = 0.5, 0.8  # a misplaced body must not teach the blind map its own gaps
FULL_FILL, LEAST_GAP_COST = 0.7, 0.3


class Crowd:
    def __init__(self, settings: Settings, canvas: Canvas, first_id: int) -> None:
        self._settings, self._canvas = settings.fusion, canvas
        self.identities = Identities(settings, len(canvas.numbers), first_id)
        self.bodies: list[Body] = []
        self._moves = Moves(settings.fusion, canvas)
        self._unreviewed, self._reviews = REVIEW_PERIOD, 0

    def update(self, views: Sequence[View], seeds: Sequence[Seed], stamp: float, step: float) -> None:
        for body in self.bodies:
            body.huddled_for = body.huddled_for + step if self._is_huddled(body) else 0.0
            crossing = 0 < body.huddled_for < CROSSING_TIME and body.speed > WALKING_SPEED
            body.predict(step, self._settings.agility * (HUDDLE_AGILITY if crossing else 1))
        blind = not self._canvas.sheets.usable.any()
        clues.hold_by_meshes([b for b in self.bodies if blind or b.gain < self._settings.upkeep], self._canvas, views)
        clues.vouch([body for body in self.bodies if not body.id], self._canvas, views, seeds)
        if blind:
            return
        self._excuse_rejoined()
        self.bodies.sort(key=lambda body: (not body.id, -body.gain))
        tastes = self.identities.tastes(self.bodies)
        self._unreviewed += step
        due = self._unreviewed >= REVIEW_PERIOD
        self._fit(tastes, step, everyone=due)
        self.identities.hear(self.bodies, views)
        if due:
            self._survey(tastes, self._unreviewed)
            self._review(stamp, slow=step >= REVIEW_PERIOD)
            self._unreviewed = 0.0

    def _review(self, stamp: float, *, slow: bool) -> None:
        """Births, moves and names. A slow camera's pictures are dear, so there the first two take turns."""
        self._reviews += 1
        if not slow or self._reviews % 2 or not self.bodies:
            self._search()
        if not slow or not self._reviews % 2:
            self._rearrange()
        ripe = [body for body in self.bodies if existence.is_ripe(body, self._canvas, self._settings)]
        for newcomer in ripe.copy():
            if glimpsed := glimpse_of(newcomer, self.bodies, self._canvas):
                glimpsed.jump(newcomer.state)
                glimpsed.placed = True
                self.bodies.remove(newcomer)
                ripe.remove(newcomer)
        self.identities.update(self.bodies, ripe, stamp, self._unreviewed)

    def _is_huddled(self, body: Body) -> bool:
        """Whether it overlaps someone in every view, with only one person close by."""
        if not body.id or any(view[IN_PICTURE] > HUDDLED >= view[SHARED] for view in body.figures.tolist()):
            return False
        return sum(math.dist(body.floor, other.floor) < COMPANY for other in self.bodies if other.id) == 2

    def _excuse_rejoined(self) -> None:
        """A camera that has restarted took whoever was there for background, so it is blind to them."""
        for view in self._canvas.rejoined:
            boxes, _ = placed_boxes([body for body in self.bodies if body.id], self._canvas.reduced[view])
            for left, top, right, bottom in boxes.astype(int).tolist():
                self._canvas.sheets.sight[view, top:bottom, left:right] = 0

    def _states(self) -> np.ndarray:
        return np.array([body.placing() for body in self.bodies]).reshape(-1, POSE + 2)

    def _in_turn(self) -> Iterator[tuple[int, Body, np.ndarray]]:
        """Each body, with the crowd that it reckons with: a body on trial takes nothing from those before it."""
        crowd = self._states()
        crowd[[not body.id and (body.proof < THING_PROOF or body.height > THING_HEIGHT) for body in self.bodies], 3] = 0
        for k, body in enumerate(self.bodies):
            crowd[k, 3] = body.width
            yield k, body, crowd
            crowd[k, :POSE] = body.state[:POSE] if body.doubt < 1 else 0

    def _gap_cost(self, body: Body) -> float:
        """Gaps cost less for someone whose clothes have lately matched the background."""
        if body.held_for > 0:
            return 0.0
        return self._settings.gap_cost * min(max(body.fill / FULL_FILL, LEAST_GAP_COST), 1.0)

    def _fit(self, tastes: np.ndarray, step: float, *, everyone: bool) -> None:
        """Those who are on trial or at rest can wait for the next review."""
        for k, body, crowd in self._in_turn():
            body.unfitted_for += step
            if everyone or (body.id and body.speed > AT_REST):
                waited, body.unfitted_for = body.unfitted_for, 0.0
                sharpness = self._settings.sharpness * math.sqrt(min(waited / NOMINAL_STEP, 2))
                sheets, gap_cost = self._canvas.sheets, self._gap_cost(body)
                shift, posterior, nudges = fit_body(sheets, crowd, tastes, k, body.covariance, gap_cost, sharpness)
                body.take_fit(shift, posterior, existence.ceiling(body))
                body.nudges = body.nudges + (nudges - body.nudges) * (1 - math.exp(-waited / NUDGE_MEMORY))

    def _survey(self, tastes: np.ndarray, step: float) -> None:
        self._canvas.age(step)
        named = sum(bool(body.id) for body in self.bodies)
        for k, body, crowd in self._in_turn():
            walked = body.speed * step * (body.established and body.speed > WALKING_SPEED and body.doubt == 0)
            walked *= min(max((body.gain - DUBIOUS_GAIN) / (SURE_GAIN - DUBIOUS_GAIN), 0), 1)
            sheets, legless = self._canvas.sheets, body.witnesses > 1
            figures, colours = survey_body(sheets, crowd, tastes, k, self._gap_cost(body), walked, legless)
            if not body.id and k > named:  # or the parts of a van would explain what lies beside each other's heads
                apart = crowd.copy()
                apart[named:k, 3] = 0
                alone, _ = survey_body(sheets, apart, tastes, k, 0.0, 0.0, legless)
                figures[:, HEAD_IN_VIEW:] = alone[:, HEAD_IN_VIEW:]
            existence.judge(body, figures, step, self._settings)
            self.identities.observe(body, colours, step)
        self.bodies = [body for body in self.bodies if body.doubt < 1]

    def _search(self) -> None:
        if not any(len(self._canvas.regions(view)) for view in self._canvas.views):
            return
        for birth in range(min(MOST_BIRTHS, MOST_BODIES - len(self.bodies))):
            leftovers = Leftovers(
                self._canvas, self._states(), self._settings.gap_cost, 0.0 if birth else self._unreviewed
            )
            score, state = leftovers.best_newcomer()
            if score < BIRTH_GAIN * self._settings.upkeep:
                break
            self.bodies.append(Body(state[:POSE], len(self._canvas.numbers)))

    def _rearrange(self) -> None:
        for body in self.bodies:
            body.limb = bool(body.id) and existence.is_limb(body, self._canvas)
            body.door = bool(body.id) and existence.is_door(body, self._canvas)
        if move := self._moves.update(self.bodies, self.identities.tastes(self.bodies)):
            if move.exchanged is not None:
                first, second = move.states
                self.identities.exchange_view(first, second, move.exchanged, move.lasting)
            for body, state in move.states.items():
                if state[3]:
                    body.jump(state)
                else:
                    self.bodies.remove(body)
