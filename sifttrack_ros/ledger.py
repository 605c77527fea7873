"""What one run of fusion leaves for the next, so that ids and frame names do not collide."""

import json
import os
import time
from pathlib import Path

from sifttrack.wire.frames import REST_TIME
from sifttrack.wire.names import ros_name

BLOCK = 100  # ids are reserved by the block, so that the file seldom changes
LAST_ID = 2**31 - 10**6  # where counting starts again


def state_folder() -> Path:
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser() / "sifttrack"


class Ledger:
    """A small file per namespace and domain. A run that is killed needs no last word."""

    def __init__(self, namespace: str, domain: int) -> None:
        self.path = state_folder() / f"{ros_name(namespace.strip('/'))}_{domain}.json"
        self.first_id, self.resting = 1, 0
        self._saved = 0, 0
        try:
            state = json.loads(self.path.read_text())
            self.first_id = int(state["reserved"]) % LAST_ID + 1
            if time.time() - self.path.stat().st_mtime < REST_TIME:
                self.resting = int(state["frames"])
        except (OSError, ValueError, LookupError, TypeError):
            pass  # a first run

    def note(self, highest_id: int, highest_frame: int) -> None:
        """Record what has been published. Raises OSError if the file cannot be written."""
        state = max(self._saved[0], -(-highest_id // BLOCK) * BLOCK, self.first_id - 1), highest_frame
        if state != self._saved:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.path.with_suffix(".new")
            draft.write_text(json.dumps({"reserved": state[0], "frames": state[1]}))
            draft.replace(self.path)
            self._saved = state

    def touch(self) -> None:
        """Call every second or so: the frame names are still in use."""
        if self._saved[1]:
            self.path.touch()
