"""Zivkovic's adaptive Gaussian mixture, the mesh paper's background model, with the interface of `GaussianModel`."""

import cv2
import numpy as np

from sifttrack.camera.records import SOLID
from sifttrack.settings.foreground import ForegroundSettings

BACKGROUND_RATIO = 0.5  # a colour joins the background when it outweighs it


class MixtureModel:
    def __init__(self, settings: ForegroundSettings, image: np.ndarray, shape: tuple[int, int]) -> None:
        self._settings, self._shape = settings, shape
        self.steady = np.zeros(shape, np.float32)
        self.relearn(image)

    def compare(self, image: np.ndarray, expected: np.ndarray, curves: np.ndarray) -> np.ndarray:
        settings = self._settings
        self._mixture.setVarThreshold(3 * settings.threshold**2)
        self._mixture.setVarMin(settings.noise**2)
        self._mixture.setShadowThreshold(1 - settings.threshold * settings.shadow)
        return self._mixture.apply(self._picture(self._exposed_back(image, expected)), learningRate=0)

    def learn(
        self,
        image: np.ndarray,
        expected: np.ndarray,
        curves: np.ndarray,
        balance: np.ndarray,
        mask: np.ndarray,
        sheltered: np.ndarray,
        step: float,
    ) -> None:
        self._age += step
        self.steady = np.where(mask > SOLID, self.steady + step, 0)
        lesson = np.where(sheltered.ravel(), self.background, self._exposed_back(image, expected))
        self._teach(lesson, step / min(self._age + step, self._settings.absorb_time))

    def relearn(self, image: np.ndarray) -> None:
        self._mixture = cv2.createBackgroundSubtractorMOG2()
        self._mixture.setShadowValue(0)
        self._mixture.setBackgroundRatio(BACKGROUND_RATIO)
        self._age, self.steady[:] = 0.0, 0
        self._teach(image, 1.0)

    def _teach(self, image: np.ndarray, rate: float) -> None:
        self._mixture.apply(self._picture(image), learningRate=rate)
        self.background = np.array(self._mixture.getBackgroundImage().reshape(-1, 3).T, np.float32, order="C")

    def _exposed_back(self, image: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """The picture at the model's own exposure."""
        return image * (self.background + 1) / (expected.clip(0) + 1)

    def _picture(self, planes: np.ndarray) -> np.ndarray:
        return cv2.merge(list(planes.clip(0, 255).astype(np.uint8).reshape(3, *self._shape)))
