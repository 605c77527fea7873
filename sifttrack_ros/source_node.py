"""A USB camera, a stream or a video file in; pictures and CameraInfo out.

The source may hold a password anywhere, so no part of it is ever logged, published or made a parameter.
"""

import time

from sifttrack.errors import InputError
from sifttrack.io.live import LiveSource
from sifttrack.wire.names import live_topic
from sifttrack_ros.base import Health
from sifttrack_ros.meters import Meter
from sifttrack_ros.parameters import declare_topic
from sifttrack_ros.picture_output import PictureNode

RETRY_PERIOD = 1.0  # seconds


class SourceNode(PictureNode):
    def __init__(self) -> None:
        super().__init__("source")
        self._camera = camera = self.declare_camera()
        source = camera.source or (camera.video and str(camera.video))
        if not source:
            raise InputError(f"{self.room_path}: camera {camera.name} has neither a source nor a video")
        self._source = LiveSource(source, self.room_path.parent, camera.lens.size if camera.lens else None)
        self.advertise(camera, declare_topic(self, "topic", live_topic(camera), "Where the pictures go."))
        self._pictures = self._connections = 0
        self._meter, self._trouble = Meter(), ""
        self.start(self._read)

    def health(self) -> list[Health]:
        with self._publishing:
            values = {"rate (Hz)": self._meter.rate(), "pictures": self._pictures, "connections": self._connections}
        return [Health(self._camera.name, dict(values), errors=[self._trouble] if self._trouble else [])]

    def _read(self) -> None:
        while not self.finished:
            before, began = self._pictures, time.monotonic()
            for image in self._source.pictures():
                if self._pictures == before:
                    if self._trouble or not self._connections:  # and not at each lap of a file
                        self.get_logger().info(f"connected to the source of camera {self._camera.name}")
                    self._connections, self._trouble = self._connections + 1, ""
                self.publish(self._camera, self.get_clock().now().nanoseconds / 1e9, image)
                with self._publishing:
                    self._pictures += 1
                    self._meter.add(0.0)
            if self._pictures == before and not self._trouble:
                self._trouble = (
                    f"The source of camera {self._camera.name} gives no pictures. Check its cable or address, "
                    "its password, and that no other program holds it. Trying again every second."
                )
                self.get_logger().warning(self._trouble)
            # Also after some pictures: a snapshot's address gives one, and would be asked for more without a pause.
            time.sleep(max(began + RETRY_PERIOD - time.monotonic(), 0.0))


def create() -> SourceNode:
    return SourceNode()
