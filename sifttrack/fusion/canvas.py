"""The latest view of every calibrated camera, packed into the arrays that the compiled fit reads."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sifttrack.camera.records import SOLID
from sifttrack.geometry.calibration import Calibration
from sifttrack.geometry.projection import REACH
from sifttrack.records import View
from sifttrack.room import Room

VIEW_LIFETIME = 0.25  # seconds for which a slow camera's view stands in for its next one
SILENCE = 1.0  # seconds
SETTLING_TIME = 3.0  # for which a camera that is back is left out, if others went on: its background may be new
SMALLEST_REGION = 25  # mask pixels


class Sheets(NamedTuple):
    """One entry per camera. Pictures are padded to the largest."""

    cameras: np.ndarray  # packed calibrations, for mask pixels
    sizes: np.ndarray  # width and height of each mask
    lags: np.ndarray  # each view's stamp less fusion's
    usable: np.ndarray  # false for a camera that has nothing to say
    masks: np.ndarray
    colours: np.ndarray
    sight: np.ndarray  # the blind map: 1 where a pixel shows people, 0 where a table or a post hides them
    trodden: np.ndarray  # 0 where a pixel has never shown foreground, rising to 1
    ages: np.ndarray  # seconds for which a pixel has been foreground
    tables: np.ndarray  # room for an integral image


def blank_pictures(count: int, height: int, width: int) -> dict[str, np.ndarray]:
    shape = count, height, width
    return {
        "masks": np.zeros(shape, np.uint8),
        "colours": np.zeros(shape, np.uint8),
        "sight": np.ones(shape, np.float32),
        "trodden": np.zeros(shape, np.float32),
        "ages": np.zeros(shape, np.float32),
        "tables": np.zeros((count, height + 1, width + 1), np.float32),
    }


def large_regions(mask: np.ndarray) -> np.ndarray:
    """The boxes of a boolean mask's regions, the largest first, without specks."""
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    regions = [(cv2.contourArea(contour), cv2.boundingRect(contour)) for contour in contours if len(contour) > 3]
    boxes = [box for area, box in sorted(regions, reverse=True) if area + box[2] + box[3] >= SMALLEST_REGION]
    return np.array(boxes, int).reshape(-1, 4)


class Canvas:
    """Keeps `sheets` current. Cameras are numbered in the room's order, and may be calibrated late."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self.numbers = {name: number for number, name in enumerate(room.cameras)}
        self.views: dict[int, View] = {}
        self.full: dict[int, Calibration] = {}  # for the size of picture that each camera last sent
        self.reduced: dict[int, Calibration] = {}  # for its mask
        self.rejoined: list[int] = []  # whose view in the last update was the first after a silence
        self._settles_at: dict[int, float] = {}
        self._regions: dict[int, np.ndarray] = {}
        self._sources: dict[int, tuple[Calibration, tuple[int, int], int]] = {}
        count = len(room.cameras)
        self.sheets = Sheets(
            cameras=np.zeros((count, REACH + 1)),
            sizes=np.zeros((count, 2), np.int64),
            lags=np.zeros(count),
            usable=np.zeros(count, bool),
            **blank_pictures(count, 1, 1),
        )

    def update(self, views: Sequence[View], stamp: float, ignored: Sequence[str]) -> None:
        self.rejoined = []
        for view in views:
            if calibration := self._room.cameras[view.camera].calibration:
                self._take(self.numbers[view.camera], view, calibration)
        for k, view in self.views.items():
            self.sheets.lags[k] = view.stamp - stamp
            recent = view in views or stamp - view.stamp < VIEW_LIFETIME
            unsure = view.relearning or stamp < self._settles_at.get(k, stamp)
            self.sheets.usable[k] = recent and not unsure and view.camera not in ignored

    def age(self, step: float) -> None:
        ages = self.sheets.ages
        ages += step
        ages *= self.sheets.masks > SOLID // 2

    def regions(self, view: int) -> np.ndarray:
        """Left, top, width and height of each connected region of a view's foreground that could be a body."""
        if view not in self._regions:
            self._regions[view] = large_regions(self.views[view].mask > SOLID)
        return self._regions[view]

    def region_heights(self, view: int, pixels: np.ndarray) -> np.ndarray:
        """The height of the tallest region whose box holds each pixel."""
        regions = self.regions(view)
        offsets = pixels[:, None] - regions[:, :2]
        return (((offsets >= 0) & (offsets <= regions[:, 2:])).all(axis=2) * regions[:, 3]).max(axis=1, initial=0)

    def _take(self, k: int, view: View, calibration: Calibration) -> None:
        height, width = view.mask.shape
        if self._sources.get(k) != (source := (calibration, view.size, view.shrink)):
            self.full[k], self._sources[k] = calibration.resized(view.size), source
            self.reduced[k] = self.full[k].shrunk(view.shrink)
            self._make_room(height, width)
            self.sheets.cameras[k], self.sheets.sizes[k] = self.reduced[k].packed, (width, height)
            self.sheets.sight[k], self.sheets.trodden[k] = 1, 0
        self.sheets.masks[k, :height, :width] = view.mask
        self.sheets.colours[k, :height, :width] = view.colours
        if k not in self.views or view.stamp - self.views[k].stamp > SILENCE:
            self.rejoined.append(k)
            if k in self.views and any(view.stamp - other.stamp < SILENCE for other in self._others(k)):
                self._settles_at[k] = view.stamp + SETTLING_TIME
        self.views[k] = view
        self._regions.pop(k, None)

    def _others(self, k: int) -> list[View]:
        """The views of the other cameras that were in use at the last update."""
        return [
            view
            for other, view in self.views.items()
            if other != k and self.sheets.usable[other] and other not in self.rejoined
        ]

    def _make_room(self, height: int, width: int) -> None:
        count, rows, columns = self.sheets.masks.shape
        pictures = blank_pictures(count, max(height, rows), max(width, columns))
        for name, picture in pictures.items():
            picture[:, :rows, :columns] = getattr(self.sheets, name)[:, :rows, :columns]
        self.sheets = self.sheets._replace(**pictures)
