"""What all the nodes of a room share: the room file, parameters, resets and diagnostics."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Empty

from sifttrack.errors import InputError
from sifttrack.room import Camera
from sifttrack.wire import Fields
from sifttrack.wire.names import NAMESPACE, ROOM_FRAME
from sifttrack_ros.messages import build
from sifttrack_ros.parameters import Tuning, declare_fixed
from sifttrack_ros.topic_checks import load_checked_room

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
TICK = 0.25  # seconds
REPORT_PERIOD = 1.0


@dataclass
class Health:
    """One line of /diagnostics. Each problem is a sentence with its remedy."""

    subject: str
    values: dict[str, object] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class RoomNode(Node):
    """A node that reads the room file, and declares these sections of its settings as parameters.

    It needs no /clock: tracking follows the stamps, and waiting follows the steady clock.
    """

    def __init__(self, name: str, sections: Sequence[str] = (), **options: Any) -> None:
        super().__init__(name, namespace=NAMESPACE, **options)
        self.finished = False  # ends the process
        path = declare_fixed(self, "room", "", "The room file.")
        if not path:
            raise InputError(f"{name} needs a room file: add --ros-args -p room:=FILE")
        self.room_path = Path(path).expanduser()
        self.room = load_checked_room(self.room_path)
        self.room_frame: str = declare_fixed(self, "room_frame", ROOM_FRAME, "The room's frame: z up from the floor.")
        # tf is shared by all namespaces, so a second room needs names of its own.
        prefix = "" if self.get_namespace() in ("/", f"/{NAMESPACE}") else f"{self.get_namespace()[1:]}/"
        self.frame_prefix: str = declare_fixed(self, "frame_prefix", prefix, "Goes before the frames that we name.")
        self.tuning = Tuning(self)
        self.tuning.declare_sections(self.room.settings, sections)
        self.steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._reported_at = time.monotonic()
        self._said: dict[str, str] = {}
        self.create_subscription(Empty, "resets", lambda _: self.reset(), 1)
        self.create_timer(TICK, self._tick, clock=self.steady_clock)

    def reset(self) -> None:
        """Forget everything that was learnt. The room's `reset` service calls this on every node."""

    def tick(self) -> None:
        """Called a few times a second."""

    def health(self) -> list[Health]:
        """Called once a second."""
        return []

    def create_publisher(self, *arguments: Any, **options: Any) -> Publisher:
        """Without rclpy's QoS watchers, which the executor would visit for every message. Subscribers still warn."""
        options.setdefault("event_callbacks", PublisherEventCallbacks(use_default_callbacks=False))
        return super().create_publisher(*arguments, **options)

    def declare_camera(self) -> Camera:
        """The camera that the `camera` parameter names. In a room with one camera it may be left out."""
        cameras = self.room.cameras
        name = declare_fixed(
            self, "camera", next(iter(cameras)) if len(cameras) == 1 else "", "Its name in the room file."
        )
        if name not in cameras:
            raise InputError(f"{self.room_path}: the parameter camera is {name!r}, not one of {', '.join(cameras)}")
        return cameras[name]

    def send(self, publisher: Publisher, fields: Fields) -> None:
        publisher.publish(build(publisher.msg_type, fields))

    def warn_once(self, about: str, text: str) -> None:
        """Log a problem, unless it is the last thing that was said about this subject."""
        if self._said.get(about) != text:
            self._said[about] = text
            self.get_logger().warning(text)

    def _tick(self) -> None:
        self.tick()
        if time.monotonic() - self._reported_at > REPORT_PERIOD - TICK / 2:
            self._reported_at = time.monotonic()
            if statuses := [self._status(health) for health in self.health()]:
                message = DiagnosticArray(status=statuses)
                message.header.stamp = self.get_clock().now().to_msg()
                self._diagnostics.publish(message)

    def _status(self, health: Health) -> DiagnosticStatus:
        level: Any = DiagnosticStatus.WARN if health.warnings else DiagnosticStatus.OK
        return DiagnosticStatus(
            level=DiagnosticStatus.ERROR if health.errors else level,
            name=f"{self.get_fully_qualified_name()[1:]}: {health.subject}",
            message=" ".join(health.errors + health.warnings) or "OK",
            hardware_id=health.subject,
            values=[KeyValue(key=key, value=str(value)) for key, value in health.values.items()],
        )
