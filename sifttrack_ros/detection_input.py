"""Person boxes from a detector that the user already runs."""

from rclpy.qos import qos_profile_sensor_data
from vision_msgs.msg import Detection2DArray

from sifttrack.records import PersonBox
from sifttrack.room import Camera
from sifttrack.wire.basics import read_time
from sifttrack.wire.people import read_detections_2d
from sifttrack_ros.base import RoomNode
from sifttrack_ros.mailbox import Mailbox
from sifttrack_ros.parameters import declare_topic

LIFETIME = 0.25  # seconds; a walker leaves an older box behind


class DetectionInput:
    """Pictures do not wait for the detector: its boxes join the next picture, while they are fresh."""

    def __init__(self, node: RoomNode, camera: Camera) -> None:
        meaning = "A person detector's Detection2DArray for this camera, or empty."
        self.topic = declare_topic(node, "detections", camera.detections or "", meaning)
        self.used = self.stale = 0
        self._mailbox = Mailbox(node, Detection2DArray, self.topic, qos_profile_sensor_data) if self.topic else None

    def take(self, stamp: float, size: tuple[int, int]) -> tuple[PersonBox, ...] | None:
        """The boxes that have come since the last picture, if any have."""
        message = self._mailbox.newest() if self._mailbox else None
        if message is None:
            return None
        if abs(stamp - (read_time(message.header.stamp) or stamp)) > LIFETIME:
            self.stale += 1
            return None
        self.used += 1
        return read_detections_2d(message, size)
