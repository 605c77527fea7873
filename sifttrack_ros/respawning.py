"""What a launch does when one of its nodes exits."""

import shutil
import time
from typing import Any

from launch.launch_context import LaunchContext

from sifttrack.errors import InputError
from sifttrack_ros.process import BAD_INPUT

RESPAWN_DELAY = 0.5  # seconds
STEADY = 20.0  # seconds; a run that lasts this long was no failed start
PAUSES = (0, 0, 0, 2, 4, 8, 16, 30)  # seconds more, by the number of failed starts in a row
PAUSE = "trap 'kill $!; exit 0' INT TERM; sleep {} & wait"
CLEAN = "fastdds shm clean >/dev/null 2>&1"  # removes only what no process holds


def tied_to_launch() -> str | None:
    """A command prefix that ends a process with the launch, which on SIGTERM leaves its processes running."""
    return "setpriv --pdeathsig INT" if shutil.which("setpriv") else None


class Respawns:
    """One node's `on_exit`. Launch knows only a fixed delay, but respawns from the very list that `event.cmd` is.

    `leaves_memory` is for a publisher of pictures, whose large segment stays in /dev/shm after every crash.
    """

    def __init__(self, leaves_memory: bool) -> None:
        self._leaves_memory = leaves_memory
        self._command: list[str] = []
        self._started = time.monotonic()
        self._failures = 0

    def __call__(self, event: Any, context: LaunchContext) -> None:
        if context.is_shutdown:
            return
        if not self._command and event.returncode == BAD_INPUT:  # it would only refuse its input again
            raise InputError(f"{event.process_name} cannot start; its message is above")
        self._command = self._command or list(event.cmd)
        self._failures = self._failures + 1 if time.monotonic() - self._started < STEADY else 0
        pause = PAUSES[min(self._failures, len(PAUSES) - 1)]
        self._started = time.monotonic() + pause
        steps = [CLEAN] * self._leaves_memory + [PAUSE.format(pause)] * bool(pause)
        shell = [*(tied_to_launch() or "").split(), "sh", "-c", "; ".join([*steps, 'exec "$@"']), "sh"]
        event.cmd[:] = [*shell, *self._command] if steps else self._command
