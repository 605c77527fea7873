"""A person's colours, by camera and band of the body."""

import numpy as np

from sifttrack.camera.colours import BIN_SHAPE
from sifttrack.camera.records import COLOUR_BINS
from sifttrack.fusion.painting import BANDS

BLEED = (0.2, 0.06, 0.06)  # into each neighbouring bin of brightness and of the two chromas
BORROWED = 0.03  # body-seconds for which the other cameras' colours count
ANYONE = 0.1  # share of a person's pixels that may have anyone's colour
NOVEL = 0.1  # share spread over all bins, for colours that nobody has shown, as under new light
OTHER_BANDS = 0.3
UNKNOWN = 0.004  # body-seconds for which anyone's colours count


def _blur() -> np.ndarray:
    blur: np.ndarray = np.ones((1, 1))
    for steps, bleed in zip(BIN_SHAPE, BLEED, strict=True):
        axis = np.eye(steps) + bleed * (np.eye(steps, k=1) + np.eye(steps, k=-1))
        blur = np.kron(blur, axis / axis.sum(axis=1, keepdims=True))
    return blur.astype(np.float32)


BLUR = _blur()


def no_colours(cameras: int) -> np.ndarray:
    return np.zeros((cameras, BANDS, COLOUR_BINS), np.float32)


def blurred(counts: np.ndarray) -> np.ndarray:
    return (counts.reshape(-1, COLOUR_BINS) @ BLUR).reshape(counts.shape)


def normalised(counts: np.ndarray) -> np.ndarray:
    return counts / (counts.sum(axis=-1, keepdims=True) + np.float32(1e-9))


def common_colours(counts: np.ndarray) -> np.ndarray:
    """The colours of people at large, per camera and band, from their counts. No bin is impossible."""
    shares = normalised(blurred(counts))
    return (
        (1 - OTHER_BANDS - NOVEL) * shares
        + OTHER_BANDS * shares.mean(axis=1, keepdims=True)
        + np.float32(NOVEL / COLOUR_BINS)
    )


def odds(counts: np.ndarray, common: np.ndarray) -> np.ndarray:
    """How much likelier each colour is on each person (person × camera × band × bin) than on anyone."""
    counts = blurred(counts)
    pooled = counts.sum(axis=1, keepdims=True)
    shared = pooled / (1 + pooled.sum(axis=-1, keepdims=True) / BORROWED)
    return ANYONE + (1 - ANYONE) * normalised(counts + shared + UNKNOWN * common) / common


def tastes(odds: np.ndarray, common: np.ndarray, weight: float) -> np.ndarray:
    """What a pixel of each colour is worth to each person: around 1. A colour that nobody has shown counts as 1."""
    odds = (1 - NOVEL) * odds + np.float32(NOVEL / COLOUR_BINS) / common
    return 1 + np.float32(weight) * (odds - 1) / (odds + 1)
