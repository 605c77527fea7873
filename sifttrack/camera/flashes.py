"""Flashes: foreground that appeared in one instant, as a slide or a patch of light does and no solid thing can."""

import numpy as np

from sifttrack.camera.ghosts import Regions

AT_ONCE, SMALLEST_FLASH = 0.85, 30
LEAST_FREE = 0.3  # of a region; a thin edge beside a person, such as that of their bag, does appear in one instant


def find_flashes(still: Regions, onsets: np.ndarray, sheltered: np.ndarray) -> np.ndarray:
    """The flat indices of the still regions that are flashes. `onsets` numbers each pixel's last clear picture.

    A flash is judged outside people's shelter, and then followed into it: or whoever stands before a screen would
    keep a rim of the old slide, and grow to fill it.
    """
    free = ~sheltered[still.inside]
    pixels, labels = still.inside[free], still.labels[free]
    groups, counts = np.unique(labels.astype(np.int64) << 16 | onsets[pixels], return_counts=True)
    sizes = np.bincount(labels, minlength=still.count)[groups >> 16]
    least = np.maximum(LEAST_FREE * still.sizes[groups >> 16], SMALLEST_FLASH)
    flashes = groups[(counts > AT_ONCE * sizes) & (sizes >= least)]
    found = [pixels[np.isin(labels, flashes >> 16)]]
    for onset in np.unique(flashes.astype(np.uint16)):
        together = Regions((onsets == onset).reshape(still.mask.shape))
        outside = np.bincount(together.labels, np.isin(together.inside, found[0]), together.count)
        found.append(together.inside[(2 * outside > together.sizes)[together.labels] & sheltered[together.inside]])
    return np.concatenate(found)
