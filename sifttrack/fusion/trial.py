"""Comparing other places for one or two bodies with where they stand, while everyone else stays put."""

from collections.abc import Sequence

import numpy as np

from sifttrack.fusion.body import Body
from sifttrack.fusion.canvas import Sheets
from sifttrack.fusion.existence import WITNESS
from sifttrack.fusion.fit import SMALL_FIGURE, body_gain, crowding, fit_body
from sifttrack.fusion.survey import SHOWN
from sifttrack.settings.fusion import FusionSettings

SPREAD = np.diag(np.array([0.12, 0.12, 0.04, 0.08]) ** 2)  # of the fit around a proposed pose
MARGIN, COST_PER_METRE = 0.03, 0.02  # in bodies, like every gain
SPARED, HIDDEN_GAIN = 0.1, 0.3  # what dropping a body is worth, unless one gains so little that it may be hidden
# A body that one view alone shows can slide along its ray to any size, so two such always fit better than one.
COINCIDENCE = 0.5  # the worth of one that explains both; less in a crowd, where rays often meet by chance
PROVEN, PROVEN_WORTH = 1.5, 0.1  # body·s of proof, beyond which two bodies are unlikely to be one person


class Trial:
    """`members` are the places in `bodies` of those on the move. `start` is the crowd without other unnamed bodies."""

    def __init__(
        self, sheets: Sheets, settings: FusionSettings, bodies: Sequence[Body], tastes: np.ndarray, members: list[int]
    ) -> None:
        self._sheets, self._settings, self._members, self.tastes = sheets, settings, members, tastes
        self.bodies = [bodies[k] for k in members]
        self.start = np.array([body.placing() for body in bodies])
        self.start[[not body.id and k not in members for k, body in enumerate(bodies)], 3] = 0
        self._before: tuple[np.ndarray, np.ndarray, float] | None = None

    def fitted(self, states: np.ndarray, tastes: np.ndarray) -> np.ndarray:
        """The members' states after a fit around the proposed ones. A width of 0 leaves a member out."""
        crowd = self._crowd_with(states)
        for k in self._members:
            if crowd[k, 3]:
                fit_body(self._sheets, crowd, tastes, k, SPREAD, self._settings.gap_cost, self._settings.sharpness)
        return crowd[self._members]

    def advantage(self, states: np.ndarray, tastes: np.ndarray) -> float:
        """How much better these states explain the views, less what the change costs."""
        self._before = self._before or self._gains(self.start.copy(), self.tastes)
        old_gains, old_areas, old_cost = self._before
        gains, areas, cost = self._gains(self._crowd_with(states), tastes)
        scale = (areas + old_areas) / (1 + (areas * old_areas > 0)) + SMALL_FIGURE
        advantage = float(((gains - old_gains) / scale).sum()) + old_cost - cost - MARGIN
        for body, state in zip(self.bodies, states, strict=True):
            if not state[3]:
                advantage += self._dropping_worth(int((gains > WITNESS * areas).sum()))
            elif body.id:
                advantage -= COST_PER_METRE * float(np.hypot(*(state[:2] - body.floor)))
        return advantage

    def _dropping_worth(self, witnesses: int) -> float:
        """Of one body less, when so many views show the one that is left."""
        if any(body.id and body.gain < HIDDEN_GAIN for body in self.bodies):
            return -SPARED
        if all(body.proof > PROVEN for body in self.bodies):
            return -PROVEN_WORTH
        lone_views = {int(body.figures[:, SHOWN].argmax()) for body in self.bodies if body.witnesses == 1}
        others = int(np.count_nonzero(self.start[:, 3])) - len(self.bodies)
        return max(COINCIDENCE / max(others, 1), SPARED) if min(len(lone_views), witnesses) > 1 else SPARED

    def _crowd_with(self, states: np.ndarray) -> np.ndarray:
        crowd = self.start.copy()
        crowd[self._members] = states
        return crowd

    def _gains(self, crowd: np.ndarray, tastes: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Per view, the members' gain in pixels and their largest area; and what their crowding costs."""
        (gains, areas), cost = np.zeros((2, len(self._sheets.usable))), 0.0
        for k in self._members:
            if crowd[k, 3]:
                gain, area = body_gain(self._sheets, crowd, tastes, k, self._settings.gap_cost).T
                gains, areas, cost = gains + gain, np.maximum(areas, area), cost + crowding(crowd, k, crowd[k])
                crowd[k, 3] = 0
        return gains, areas, cost
