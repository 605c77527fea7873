"""The per-pixel background: a Gaussian for what is usually there, and rival colours that may replace it.

A loop is vectorised only if it reads its arrays unconditionally, so some choices are written as products.
"""

import numpy as np

from sifttrack.camera.exposure import DARK
from sifttrack.camera.records import SOLID
from sifttrack.kernels import compiled, lean

MASK_LEVELS = 5  # few levels, so that a mask compresses well
BRIGHT_TOLERANCE = 0.03  # share of its brightness that a pixel may gain per deviation
CHROMA_NOISE = 0.55  # noise across the brightness axis, relative to that along it
FULL_NOISE, DARK_NOISE = 80.0, 0.5  # below this brightness the least noise falls, down to this share
RIVAL_DEVIATIONS = 3.0
LEAST_ABSORB_TIME = 0.25
CONFIRMED_TIME = 2.0  # a background seen for less may itself be a person, so it can be replaced even under one
SHELTERED_PACE = 0.4
JUST_SEEN = 1e-3  # seconds, for a rival that begins
RIVAL_FADING = 0.5  # seconds that a rival loses per second in which the background shows
BLUE, GREEN, RED, SEEN, VARIANCE, STEADY, PLANES = range(7)  # a rival has the first four
RIVALS = 2
CLIPPED = 246
EXPOSURE_MEMORY = 100.0  # seconds in which the stored background moves to the present exposure


@lean
def expose(state: np.ndarray, image: np.ndarray, curves: np.ndarray, expected: np.ndarray) -> None:
    """Write the background as the present exposure would show it. Arrays are channel × pixel."""
    for channel in range(3):
        levels, curve, now, result = state[channel], curves[channel], image[channel], expected[channel]
        for p in range(len(levels)):  # apart from the arithmetic, which can then be vectorised
            result[p] = curve[np.uint32(np.int32(levels[p]))]
        for p in range(len(levels)):
            level, shown = (levels[p] + np.float32(DARK)) * result[p] - np.float32(DARK), np.float32(now[p])
            least = shown if levels[p] > np.float32(CLIPPED) else level  # clipped may be any brighter
            result[p] = min(max(level, least), np.float32(255))


@lean
def compare(
    image: np.ndarray, expected: np.ndarray, variance: np.ndarray, tuning: np.ndarray, mask: np.ndarray
) -> None:
    """Write the soft mask. `tuning` holds the threshold, the noise and the shadow tolerance."""
    one, third = np.float32(1), np.float32(1 / 3)
    threshold, noise, shadow = tuning[0], tuning[1], tuning[2]
    for p in range(len(mask)):
        b, g, r = (
            expected[0, p] + np.float32(DARK),
            expected[1, p] + np.float32(DARK),
            expected[2, p] + np.float32(DARK),
        )
        db, dg, dr = image[0, p] - expected[0, p], image[1, p] - expected[1, p], image[2, p] - expected[2, p]
        brightness2 = (b * b + g * g + r * r) * third + one
        gain = (db * b + dg * g + dr * r) * third / brightness2
        along2 = gain * gain * brightness2
        across2 = max((db * db + dg * dg + dr * dr) * third - along2, np.float32(0))
        tolerance = shadow if gain < 0 else np.float32(BRIGHT_TOLERANCE)
        dimness = min(max(brightness2 * np.float32(1 / FULL_NOISE**2), np.float32(DARK_NOISE**2)), one)
        spread2 = variance[p] + noise * noise * dimness
        distance2 = along2 / (spread2 + tolerance * tolerance * brightness2)
        distance2 += across2 / (np.float32(CHROMA_NOISE**2) * spread2 + np.float32(0.01) * along2)
        soft = np.float32(1.5) * np.sqrt(distance2) / threshold - one
        mask[p] = np.int32(min(max(soft, np.float32(0)), one) * np.float32(MASK_LEVELS)) * (255 // MASK_LEVELS)


@lean
def note_clear(mask: np.ndarray, clear_at: np.ndarray, picture: int) -> None:
    """Write the picture's number wherever it shows background."""
    for p in range(len(mask)):
        clear_at[p] += np.uint16(mask[p] <= SOLID) * np.uint16(picture - clear_at[p])


@compiled
def follow(
    state: np.ndarray,
    image: np.ndarray,
    expected: np.ndarray,
    mask: np.ndarray,
    sheltered: np.ndarray,
    calm: np.ndarray,
    tuning: np.ndarray,
) -> None:
    """Let the background follow the picture. It does not on foreground, and slowly near people.

    `tuning` holds the time step, the memory, the absorb time and the noise.
    """
    step, drift, absorb_time, noise = tuning[0], min(tuning[0] / tuning[1], np.float32(1)), tuning[2], tuning[3]
    rates, errors = np.empty(len(mask), np.float32), np.zeros(len(mask), np.float32)
    shift = step / np.float32(EXPOSURE_MEMORY)
    seen, variance = state[SEEN], state[VARIANCE]
    for p in range(len(mask)):
        pace = calm[p] * np.float32(mask[p] <= SOLID) * (np.float32(SHELTERED_PACE) if sheltered[p] else np.float32(1))
        seen[p] = min(seen[p] + step * pace, absorb_time)
        rates[p] = pace * max(drift, step / (seen[p] + step))
    for channel in range(3):
        levels, now, before = state[channel], image[channel], expected[channel]
        for p in range(len(mask)):
            error = now[p] - before[p]
            errors[p] += error * error * np.float32(1 / 3)
            change = shift * (before[p] - levels[p]) + rates[p] * error
            level = levels[p] + (change if min(now[p], before[p]) < CLIPPED else np.float32(0))
            levels[p] = min(max(level, np.float32(0)), np.float32(255))
    for p in range(len(mask)):
        # Clipped, or passing shadows and dull clothes would numb the pixel.
        variance[p] += rates[p] * min(errors[p] - variance[p], variance[p] + noise * noise)


@lean
def contest(
    state: np.ndarray,
    rivals: np.ndarray,
    image: np.ndarray,
    mask: np.ndarray,
    sheltered: np.ndarray,
    calm: np.ndarray,
    curves: np.ndarray,
    tuning: np.ndarray,
) -> None:
    """Count the time for which each foreground colour shows. One takes over when it has outlasted the background.

    `rivals` is rival × 4 × pixel, the one seen last first. `tuning` is that of `follow`.
    """
    step, noise = tuning[0], tuning[3]
    for rival in range(RIVALS):
        seen = rivals[rival, SEEN]
        for p in range(len(mask)):
            fading = step * calm[p] * np.float32(RIVAL_FADING) * np.float32((mask[p] <= SOLID) > sheltered[p])
            seen[p] = max(seen[p] - fading, np.float32(0))
    steady = state[STEADY]
    for p in range(len(mask)):
        steady[p] *= np.float32(mask[p] > SOLID)
    for p in range(len(mask)):
        if mask[p] <= SOLID:
            continue
        match = -1
        limit = 3 * RIVAL_DEVIATIONS**2 * (noise**2 + state[VARIANCE, p] + (BRIGHT_TOLERANCE * image[1, p]) ** 2)
        for rival in range(RIVALS):
            away2 = 0.0
            for channel in range(3):
                level = rivals[rival, channel, p]
                away2 += (image[channel, p] + DARK - (level + DARK) * curves[channel, np.uint8(level)]) ** 2
            if away2 < limit and rivals[rival, SEEN, p] > 0:
                match, limit = rival, away2
        steady[p] = steady[p] + step if match == 0 else 0
        if match == 1 or (match < 0 and rivals[1, SEEN, p] < rivals[0, SEEN, p]):
            for plane in range(4):
                rivals[0, plane, p], rivals[1, plane, p] = rivals[1, plane, p], rivals[0, plane, p]
        pace = 1.0 if not sheltered[p] else SHELTERED_PACE if state[SEEN, p] < CONFIRMED_TIME else 0.0
        rivals[0, SEEN, p] = rivals[0, SEEN, p] + step * pace * calm[p] if match >= 0 else JUST_SEEN
        for channel in range(3):
            level = rivals[0, channel, p]
            now = (image[channel, p] + DARK) / curves[channel, np.uint8(level) if match >= 0 else image[channel, p]]
            level += (now - DARK - level) * (0.25 if match >= 0 else 1.0)
            rivals[0, channel, p] = min(max(level, 0.0), 255.0)
        if rivals[0, SEEN, p] > state[SEEN, p] + LEAST_ABSORB_TIME:
            for plane in range(4):
                rivals[0, plane, p], state[plane, p] = state[plane, p], rivals[0, plane, p]
            steady[p] = 0
