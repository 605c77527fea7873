"""One camera's pictures in; its views out."""

import fcntl
import time
from typing import Any

from cv_bridge import CvBridge
from sensor_msgs.msg import Image
from std_msgs.msg import Bool

from sifttrack.camera.stage import CameraStage
from sifttrack.drawing.overlay import draw_view
from sifttrack.errors import InputError
from sifttrack.io.images import Decoder
from sifttrack.records import Guidance, Picture, View
from sifttrack.settings.declare import Declaration
from sifttrack.sync import Batch
from sifttrack.warm_up import warm_camera
from sifttrack.wire import Fields
from sifttrack.wire.activity import Sightings
from sifttrack.wire.basics import copy_header
from sifttrack.wire.cameras import calibration_fields
from sifttrack.wire.names import camera_topic, live_topic
from sifttrack.wire.views import read_guidance, view_fields
from sifttrack_ros import msg
from sifttrack_ros.base import Health, RoomNode
from sifttrack_ros.calibration_input import CalibrationInput
from sifttrack_ros.camera_health import CameraHealth
from sifttrack_ros.detection_input import DetectionInput
from sifttrack_ros.instants import DEPTH, Arrival
from sifttrack_ros.mailbox import Mailbox
from sifttrack_ros.parameters import declare_topic
from sifttrack_ros.picture_input import PictureInput

TIME_OFFSET = Declaration(0.0, "s", (-1e10, 1e10), "Added to this camera's stamps.", live=True)


class CameraNode(RoomNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("camera", ("foreground", "mesh", "heads", "detector"), **options)
        self._camera = camera = self.declare_camera()
        topic = declare_topic(self, "topic", live_topic(camera), "Image or CompressedImage.")
        self.tuning.declare("time_offset", TIME_OFFSET, camera.time_offset, self._set_time_offset)
        with open(__file__) as turn:  # the first camera node compiles the kernels, and the others load them
            fcntl.flock(turn, fcntl.LOCK_EX)
            warm_camera(self.room)
        self._start_stage()
        self._decoder, self._bridge = Decoder(), CvBridge()
        self._guidance: Guidance | None = None
        self._views = self.create_publisher(msg.View, camera_topic(camera.name, "view"), DEPTH)
        self._sightings = Sightings()
        self._sighted = self.create_publisher(msg.Sighting, camera_topic(camera.name, "sighting"), 1)
        self._overlays = self.create_publisher(Image, camera_topic(camera.name, "overlay"), 1)
        self._advice = Mailbox(self, msg.Guidance, "guidance")
        self.create_subscription(Bool, "lights", self._on_lights, 1)
        self._lights: bool | None = None
        self._calibration = CalibrationInput(self, camera, self.resolve_topic_name(topic))
        self._detections = DetectionInput(self, camera)
        self._pictures = PictureInput(self, camera.name, topic)
        self._pictures.registerCallback(self._on_picture)
        self._health = CameraHealth(self, self._pictures, self._calibration, self._detections)

    def reset(self) -> None:
        self._stage.reset()
        self._advice.take()
        self._guidance = None

    def health(self) -> list[Health]:
        self._pictures.follow_publisher()
        return [self._health.report(self._views.get_subscription_count())]

    def _start_stage(self) -> None:
        self._stage = CameraStage(self._camera, self.room)
        calibration = self._camera.calibration
        self._stated: Fields | None = calibration_fields(calibration) if calibration else None

    def _set_time_offset(self, _: str, offset: float) -> None:
        self._time_offset = offset

    def _on_lights(self, message: Bool) -> None:
        if message.data != self._lights:  # many switches repeat their state
            self._lights = message.data
            self._stage.relearn()

    def _on_picture(self, batch: Batch[Arrival]) -> None:
        (arrival,) = batch.items
        header = arrival.message.header
        if batch.reset:
            self.reset()
        self._calibration.update(header.frame_id)
        if self._calibration.camera.calibration is not self._camera.calibration:
            self._camera = self._calibration.camera
            self._start_stage()
        if advice := self._advice.newest():
            self._guidance = read_guidance(advice)
        try:
            image = self._decoder.decode(arrival.message)
            picture = Picture(self._camera.name, arrival.stamp + self._time_offset, image)
            detections = self._detections.take(arrival.stamp, image.shape[1::-1])
            view = self._stage.update(picture, self._guidance, detections)
        except InputError as error:
            self._health.refused(error)
            return
        latency = time.monotonic() - arrival.at
        timing = {"time_offset": self._time_offset, "latency": latency}
        self.send(self._views, view_fields(view, copy_header(header), self._stated) | timing)
        if sighting := self._sightings.update(view, self._stated):
            self.send(self._sighted, sighting)
        self._health.tracked(latency)
        if self._overlays.get_subscription_count():
            self._publish_overlay(picture, view, header)

    def _publish_overlay(self, picture: Picture, view: View, header: Any) -> None:
        overlay = draw_view(picture.image, view, outlines=self._stage.outlines)
        self._overlays.publish(self._bridge.cv2_to_imgmsg(overlay, "bgr8", header))


def create() -> CameraNode:
    return CameraNode()
