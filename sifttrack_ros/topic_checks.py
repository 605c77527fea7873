"""Refuses a bad topic name with its place, where rclpy would raise in the middle of a node's start."""

from pathlib import Path

from rclpy.exceptions import InvalidTopicNameException
from rclpy.validate_topic_name import validate_topic_name

from sifttrack.errors import InputError
from sifttrack.room import Room
from sifttrack.room_file import load_room


def check_topic(topic: str | None, place: str) -> None:
    try:
        if topic:
            validate_topic_name(topic)
    except InvalidTopicNameException:  # whose text quotes what may be a stream's address
        rule = "Between its slashes, it may hold letters, _, and digits that do not come first"
        raise InputError(f"{place} is not a ROS topic name. {rule}") from None


def load_checked_room(path: Path) -> Room:
    room = load_room(path)
    for name, camera in room.cameras.items():
        check_topic(camera.topic, f"{path}: cameras.{name}.topic")
        check_topic(camera.detections, f"{path}: cameras.{name}.detections")
    for name, sensor in room.sensors.items():
        check_topic(sensor.topic, f"{path}: sensors.{name}.topic")
    return room
