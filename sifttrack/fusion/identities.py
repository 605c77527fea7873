"""Who each body is. Ids are solved for again and again, so a swap in a crowd is undone once the people part."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from sifttrack.fusion import looks
from sifttrack.fusion.body import Body
from sifttrack.mesh.votes import MeshVotes
from sifttrack.records import View
from sifttrack.settings import Settings

LOOK_MEMORY, RECENT_MEMORY, COMMON_MEMORY, VOTE_MEMORY = 20.0, 0.7, 120.0, 3.0  # seconds
LEARN_PERIOD = 0.4
GLIMPSE = 0.15  # body-seconds of colour at which its evidence counts half
VOTE_WEIGHT = 0.04  # of a unit of the meshes' log-evidence, against the mean log odds of a body's pixels
SWAP_MARGIN, SWAP_PER_METRE = 0.2, 0.05
STRANGERS = 0.4
OUSTING = 0.5
MET_MARGIN, MEETING, MEETING_MEMORY = 0.08, 1.2, 5.0  # the margin for two who were lately within so many metres
RETURN_MARGIN, RETURN_PER_SECOND = -0.1, 0.02
JUST_LOST, JUST_LOST_TIME = 0.5, 3.0  # someone who appears where another just vanished is likely that one
REACH, SLACK, REACH_COST = 1.8, 1.2, 0.7  # m/s and m
YOUNG = 2.0  # seconds in which a new id has only been fitted to its own body, so that its colours prove nothing
CLOSE_CALL, HESITATION = 0.2, 0.6  # someone who so nearly passes for an absent person waits so many seconds for an id
SURE = 0.2  # a body with less doubt marks where its person was last seen
MOST_ABSENT = 32
IMPOSSIBLE = -1e3


@dataclass
class Identity:
    colours: np.ndarray
    since: float
    seen_at: float
    state: np.ndarray  # of its body then
    likeness: np.ndarray  # log odds of each colour
    tastes: np.ndarray


@dataclass
class Impression:
    """What has lately been seen of one body."""

    colours: np.ndarray
    faded: np.ndarray  # colours old enough to be learnt: time for a swap to come to light
    met: dict[int, float] = field(default_factory=dict)  # when it was last close to each person
    votes: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    ripe_since: float = math.inf


class Identities:
    def __init__(self, settings: Settings, cameras: int, first_id: int) -> None:
        self._settings, self._votes = settings.fusion, MeshVotes(settings.mesh)
        self.next_id = first_id
        self._known: dict[int, Identity] = {}
        self._nothing = looks.no_colours(cameras)
        self._impressions = defaultdict[Body, Impression](
            lambda: Impression(self._nothing.copy(), self._nothing.copy())
        )
        self._everyone, self._plain = self._nothing.copy(), self._nothing + 1
        self._learnt_at = -math.inf

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def tastes(self, bodies: Sequence[Body]) -> np.ndarray:
        """What each colour is worth to each body: 1, or more for their own colours and less for others."""
        return np.array([self._known[body.id].tastes if body.id else self._plain for body in bodies] or [self._plain])

    def observe(self, body: Body, colours: np.ndarray, step: float) -> None:
        self._impressions[body].colours += colours * np.float32(step)

    def hear(self, bodies: Sequence[Body], views: Sequence[View]) -> None:
        """Collect the meshes' evidence."""
        by_id = {body.id: body for body in bodies}
        for (called, person), evidence in self._votes.update(views).items():
            if called in by_id:
                self._impressions[by_id[called]].votes[person] += evidence

    def exchange_view(self, first: Body, second: Body, view: int, lasting: bool) -> None:
        """Two bodies have traded the people whom they explain in one view."""
        a, b = self._impressions[first], self._impressions[second]
        pairs = [(a.colours, b.colours), (a.faded, b.faded)]
        if lasting and first.id and second.id:
            pairs.append((self._known[first.id].colours, self._known[second.id].colours))
            self._learnt_at = -math.inf
        for ours, theirs in pairs:
            ours[view], theirs[view] = theirs[view].copy(), ours[view].copy()

    def update(self, bodies: Sequence[Body], ripe: Sequence[Body], stamp: float, step: float) -> None:
        """Name the ripe bodies, and rename the others where the evidence says so."""
        self._fade(bodies, step)
        named = [body for body in bodies if body.id or body in ripe]
        self._forget({body.id for body in named}, stamp)
        if named and (ripe or stamp - self._learnt_at >= LEARN_PERIOD):
            self._solve(named, stamp)
            named = [body for body in named if body.id]
            self._learn(named, min(stamp - self._learnt_at, 1.0))
            self._learnt_at = stamp
        places = {body.id: body.floor.tolist() for body in named}
        for body in named:
            close = (other for other, place in places.items() if math.dist(places[body.id], place) < MEETING)
            self._impressions[body].met.update(dict.fromkeys(close, stamp))
            if body.doubt < SURE:
                self._known[body.id].seen_at, self._known[body.id].state = stamp, body.state

    def _fade(self, bodies: Sequence[Body], step: float) -> None:
        for gone in self._impressions.keys() - set(bodies):
            del self._impressions[gone]
        for impression in self._impressions.values():
            lost = impression.colours * np.float32(1 - math.exp(-step / RECENT_MEMORY))
            impression.colours -= lost
            impression.faded += lost
            for person in impression.votes:
                impression.votes[person] *= math.exp(-step / VOTE_MEMORY)

    def _forget(self, present: set[int], stamp: float) -> None:
        absent = sorted(self._known.keys() - present, key=lambda person: -self._known[person].seen_at)
        for rank, person in enumerate(absent):
            if rank >= MOST_ABSENT or stamp - self._known[person].seen_at > self._settings.return_time:
                self._drop(person)

    def _drop(self, person: int) -> None:
        del self._known[person]
        self._votes.forget(person)
        for impression in self._impressions.values():
            impression.votes.pop(person, None)
            impression.met.pop(person, None)

    def _learn(self, bodies: Sequence[Body], step: float) -> None:
        self._everyone *= np.float32(math.exp(-step / COMMON_MEMORY))
        for body in bodies:
            impression, colours = self._impressions[body], self._known[body.id].colours
            colours += impression.faded
            colours /= np.maximum(colours.sum(axis=(1, 2), keepdims=True) / LOOK_MEMORY, 1)
            self._everyone += impression.faded
            impression.faded[:] = 0
        common = looks.common_colours(self._everyone)
        odds = looks.odds(np.array([each.colours for each in self._known.values()]), common)
        tastes = looks.tastes(odds, common, self._settings.colour_weight)
        for identity, likeness, taste in zip(self._known.values(), np.log(odds), tastes, strict=True):
            identity.likeness, identity.tastes = likeness, taste

    def _solve(self, bodies: list[Body], stamp: float) -> None:
        people = list(self._known)
        scores = np.full((len(bodies), len(people) + len(bodies)), IMPOSSIBLE)
        if people:
            scores[:, : len(people)] = self._resemblance(bodies, stamp) + self._plausibility(bodies, stamp)
        for row, body in enumerate(bodies):
            # A named body takes a new id only if another has the better claim to its own.
            scores[row, len(people) + row] = min(scores[row, people.index(body.id)], 0) - OUSTING if body.id else 0
        renamed = {}
        rows, columns = linear_sum_assignment(scores, maximize=True)
        absent = np.delete(scores[:, : len(people)], columns[columns < len(people)], axis=1)
        for row, column in zip(rows, columns, strict=True):
            body = bodies[row]
            if not body.id and column >= len(people) and self._hesitates(body, absent[row], stamp):
                continue
            person = people[column] if column < len(people) else self.new_id()
            if person != body.id:
                renamed[body.id], body.id = person, person
                self._impressions[body].votes.clear()
                if person not in self._known or stamp - self._known[person].since < YOUNG:
                    colours = self._impressions[body].colours.copy()
                    self._known[person] = Identity(colours, stamp, stamp, body.state, self._nothing, self._plain)
        renamed.pop(0, None)
        if renamed:
            self._votes.exchange(renamed)
            for person in renamed.keys() - {body.id for body in bodies}:
                if stamp - self._known[person].since < 2 * YOUNG:  # it only stood in for the right id
                    self._drop(person)

    def _hesitates(self, body: Body, absent: np.ndarray, stamp: float) -> bool:
        """Whether a new id should wait. The first glimpse, at a picture's edge, tells little of colour and place."""
        impression = self._impressions[body]
        impression.ripe_since = min(impression.ripe_since, stamp)
        return absent.max(initial=IMPOSSIBLE) > -CLOSE_CALL and stamp - impression.ripe_since < HESITATION

    def _resemblance(self, bodies: list[Body], stamp: float) -> np.ndarray:
        """Body × identity, in mean log odds per pixel."""
        seen = np.array([self._impressions[body].colours.ravel() for body in bodies])
        likeness = np.array([identity.likeness.ravel() for identity in self._known.values()])
        scores = (self._settings.colour_weight > 0) * (seen @ likeness.T) / (seen.sum(axis=1, keepdims=True) + GLIMPSE)
        present = {body.id for body in bodies}
        young = [person in present and stamp - each.since < YOUNG for person, each in self._known.items()]
        scores[:, young] = scores[:, young].clip(max=0)
        votes = [[self._impressions[body].votes.get(person, 0.0) for person in self._known] for body in bodies]
        return scores + VOTE_WEIGHT * np.array(votes)

    def _plausibility(self, bodies: list[Body], stamp: float) -> np.ndarray:
        """Body × identity: the cost of the change, by how far and how long ago the person was last seen."""
        ids, people = np.array([[body.id] for body in bodies]), np.array(list(self._known))
        gaps = stamp - np.array([identity.seen_at for identity in self._known.values()])
        states = np.array([identity.state for identity in self._known.values()])
        expected = states[:, :2] + states[:, -2:] * gaps.clip(max=1)[:, None] / 2
        away = np.linalg.norm(np.array([[body.floor] for body in bodies]) - expected, axis=2)
        returning = RETURN_MARGIN + RETURN_PER_SECOND * gaps + REACH_COST * (away / (SLACK + REACH * gaps)) ** 2
        # Where many come and go, a newcomer after a long gap is likely a stranger.
        returning += STRANGERS * math.log(max(len(people) / 2, 1)) * (1 - np.exp(-gaps / JUST_LOST_TIME))
        settled = [[bool(body.id) and stamp - self._known[body.id].since >= YOUNG] for body in bodies]
        returning += np.where(
            settled, 2 * SWAP_MARGIN, SWAP_MARGIN * (ids > 0) - JUST_LOST * np.exp(-gaps / JUST_LOST_TIME)
        )
        met = np.array(
            [[self._impressions[body].met.get(person, -math.inf) for person in self._known] for body in bodies]
        )
        swapping = np.where(stamp - met < MEETING_MEMORY, MET_MARGIN, SWAP_MARGIN + SWAP_PER_METRE * away)
        return -np.where(np.isin(people, ids), swapping, returning) * (ids != people)
