"""The room file's position sensors, as readings in the room's frame."""

from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np
from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.qos import qos_profile_sensor_data
from rclpy.time import Time
from tf2_ros import Buffer, ExtrapolationException, TransformException, TransformListener

from sifttrack.events.sensors import OLDEST_READING
from sifttrack.records import Reading
from sifttrack.room import Sensor
from sifttrack.wire.basics import read_time, read_vector
from sifttrack.wire.cameras import read_rotation
from sifttrack_ros.base import Health, RoomNode

MOST_WAITING = 32  # readings per sensor between two instants: a radar sends one per target


class SensorInput:
    """Part of the fusion node. Without sensors it subscribes to nothing, not even tf."""

    def __init__(self, node: RoomNode) -> None:
        self._node, sensors = node, node.room.sensors
        self._waiting: dict[str, deque[Reading]] = {name: deque(maxlen=MOST_WAITING) for name in sensors}
        self._counts = dict.fromkeys(sensors, 0)
        self._problems: dict[str, str] = {}
        self._logged: set[tuple[str, str]] = set()
        if sensors:
            self._frames = Buffer()
            self._listener = TransformListener(self._frames, node)
        for sensor in sensors.values():
            receive = partial(self._receive, sensor)
            node.create_subscription(PoseWithCovarianceStamped, sensor.topic, receive, qos_profile_sensor_data)

    def take(self, stamp: float) -> list[Reading]:
        """What has come since the last call, for the instant `stamp`. A zero stamp means that instant."""
        readings = []
        for name, waiting in self._waiting.items():
            if waiting:
                readings += [replace(each, stamp=each.stamp or stamp) for each in waiting]
                waiting.clear()
                self._problems.pop(name, None)
                if abs(readings[-1].stamp - stamp) > OLDEST_READING:
                    problem = f"its stamps are over {OLDEST_READING:g} s from the pictures'. Set its clock"
                    self._complain(name, "clock", problem)
        return readings

    def reset(self) -> None:
        """After a jump back, tf would refuse every moving frame as old."""
        if self._waiting:
            self._frames.clear()

    def health(self) -> list[Health]:
        return [
            Health(f"sensor {name}", {"readings": count}, [self._problems[name]] if name in self._problems else [])
            for name, count in self._counts.items()
        ]

    def _receive(self, sensor: Sensor, message: PoseWithCovarianceStamped) -> None:
        self._counts[sensor.name] += 1
        header, room_frame = message.header, self._node.room_frame
        position, covariance = read_vector(message.pose.pose.position), message.pose.covariance.reshape(6, 6)[:3, :3]
        if (frame := header.frame_id.lstrip("/")) not in ("", room_frame):
            try:
                try:
                    found = self._frames.lookup_transform(room_frame, frame, Time.from_msg(header.stamp))
                except ExtrapolationException:  # a moving frame's transform often comes just after the reading
                    found = self._frames.lookup_transform(room_frame, frame, Time())
            except TransformException:
                problem = f"tf does not lead from {frame} to {room_frame}. Publish that transform"
                self._complain(sensor.name, "frame", problem)
                return
            rotation = read_rotation(found.transform.rotation)
            position = rotation @ position + read_vector(found.transform.translation)
            covariance = rotation @ covariance @ rotation.T
        name = sensor.name if sensor.badge else ""
        self._waiting[sensor.name].append(Reading(read_time(header.stamp), position, np.array(covariance), name))

    def _complain(self, name: str, kind: str, problem: str) -> None:
        self._problems[name] = text = f"Readings on {self._node.room.sensors[name].topic} are ignored: {problem}."
        if (name, kind) not in self._logged:  # each reading may name another frame
            self._logged.add((name, kind))
            self._node.get_logger().warning(text)
