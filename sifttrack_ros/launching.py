"""The parts of the launch files."""

import math
import os
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_path
from launch.action import Action
from launch.actions import DeclareLaunchArgument
from launch.launch_context import LaunchContext
from launch_ros.actions import Node
from rclpy.context import Context

from sifttrack.errors import InputError
from sifttrack.mqtt.broker import PASSWORD_VARIABLE, read_broker
from sifttrack.mqtt.topics import checked_prefix
from sifttrack.room import Camera
from sifttrack.wire.names import NAMESPACE, ROOM_FRAME, camera_topic, ros_name
from sifttrack_ros.respawning import RESPAWN_DELAY, Respawns, tied_to_launch
from sifttrack_ros.rviz_config import write_rviz_config
from sifttrack_ros.topic_checks import load_checked_room

PACKAGE = "sifttrack_ros"
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
OTHER_TRANSPORT_SETTINGS = ("FASTDDS_BUILTIN_TRANSPORTS",)


def switch(name: str, default: bool, meaning: str) -> DeclareLaunchArgument:
    choices = ["true", "false", "True", "False"]
    return DeclareLaunchArgument(name, default_value=str(default).lower(), choices=choices, description=meaning)


def is_on(context: LaunchContext, name: str) -> bool:
    return bool(context.launch_configurations[name].lower() == "true")


def common_arguments(rviz: bool) -> list[Action]:
    texts = {
        "namespace": (NAMESPACE, "Of the room's nodes and topics."),
        "room_frame": (ROOM_FRAME, "The room's frame on tf."),
        "frame_prefix": ("auto", "Goes before the frames that we name. auto: the namespace, unless it is the default."),
        "params": ("", "A ROS parameter file for all the nodes."),
        "mqtt_broker": ("", "mqtt://[user@]host[:port], or mqtts:// for TLS. Without it there is no MQTT node."),
        "mqtt_prefix": ("", "Starts the room's MQTT topics. Empty is the namespace."),
        "mqtt_password_file": ("", f"Holds the broker's password, instead of {PASSWORD_VARIABLE}."),
        "mqtt_ca_file": ("", "The certificate authority to trust for mqtts://, instead of the system's."),
    }
    declared = [DeclareLaunchArgument(name, default_value=text, description=why) for name, (text, why) in texts.items()]
    return [switch("rviz", rviz, "Start RViz."), *declared]


def transport(context: LaunchContext, pictures: bool) -> dict[str, str]:
    """A process's environment: our Fast DDS profile, unless the user has their own. `pictures` if it publishes any."""
    settings = (*PROFILE_VARIABLES, *OTHER_TRANSPORT_SETTINGS)
    if any(map(context.environment.get, settings)) or os.path.exists("DEFAULT_FASTRTPS_PROFILES.xml"):
        return {}
    profile = get_package_share_path(PACKAGE) / "config" / ("fastdds.xml" if pictures else "fastdds_nodes.xml")
    return dict.fromkeys(PROFILE_VARIABLES, str(profile))


def _check_parameter_file(path: str) -> None:
    if not os.path.isfile(path):
        raise InputError(f"{path}: no such parameter file")
    context = Context()
    try:
        context.init(["--ros-args", "--params-file", path], initialize_logging=False)
    except RuntimeError as error:
        cause = str(error).rpartition("Error: ")[2].partition(", at ")[0]
        example = "/**: {ros__parameters: {foreground.threshold: 4}}"
        raise InputError(f"{path}: {cause}. A ROS parameter file looks like `{example}`") from None
    context.shutdown()


def _parameter_arguments(values: dict[str, Any]) -> list[str]:
    """Not launch's own way, a file in /tmp: the system clears that out after some weeks, and respawns then fail."""
    arguments = []
    for name, value in values.items():
        if isinstance(value, str):  # quoted, or `y` and `1e3` would not stay text
            value = yaml.safe_dump(value, default_style='"', allow_unicode=True, width=math.inf).strip()
        arguments += ["-p", f"{name}:={value}"]
    return arguments


class RoomLaunch:
    """Makes the nodes of one room. `parameters` go to all of them."""

    def __init__(self, context: LaunchContext, room_file: Path, parameters: dict[str, Any]) -> None:
        self._context, self._given = context, dict(context.launch_configurations)
        self.room = load_checked_room(room_file)  # so that a bad file stops the launch before any node starts
        self._parameters = {"room": str(room_file.absolute()), "room_frame": self._given["room_frame"], **parameters}
        if self._given["frame_prefix"] != "auto":
            self._parameters["frame_prefix"] = self._given["frame_prefix"]
        self._files = [os.path.expanduser(self._given["params"])] if self._given["params"] else []
        for path in self._files:
            _check_parameter_file(path)

    def node(self, executable: str, parameters: dict[str, Any] | None = None, **options: Any) -> Node:
        usual = {
            "name": executable,
            "exec_name": executable,
            "respawn": True,
            "respawn_delay": RESPAWN_DELAY,
            "on_exit": Respawns(leaves_memory=executable == "source"),
            "additional_env": transport(self._context, pictures=executable in ("source", "player")),
            "output": "screen",
        }
        return Node(
            package=PACKAGE,
            executable=executable,
            namespace=self._given["namespace"],
            ros_arguments=_parameter_arguments(self._parameters | (parameters or {})),
            parameters=self._files,
            prefix=tied_to_launch(),
            **usual | options,
        )

    def for_camera(self, executable: str, camera: Camera, parameters: dict[str, Any] | None = None) -> Node:
        name = f"{executable}_{ros_name(camera.name)}"
        parameters = {"camera": camera.name, **(parameters or {})}
        return self.node(executable, parameters, name=name, exec_name=name)

    def chosen_cameras(self, choice: str) -> list[Camera]:
        """The cameras that `all`, `none` or a list with commas names."""
        cameras = self.room.cameras
        if choice in ("all", "none") and choice not in cameras:
            return list(cameras.values()) if choice == "all" else []
        names = [choice] if choice in cameras else [name.strip(" '\"") for name in choice.strip("[]").split(",")]
        if unknown := [name for name in names if name not in cameras]:
            raise InputError(f"cameras:= names {', '.join(unknown)}, but the room has {', '.join(cameras)}")
        return [cameras[name] for name in dict.fromkeys(names)]

    def centre(self) -> list[Action]:
        """The nodes that a room has one of."""
        nodes = [self.node("initializer"), self.node("fusion"), self.node("zones")]
        mqtt = {name: self._given[f"mqtt_{name}"] for name in ("broker", "prefix", "password_file", "ca_file")}
        if mqtt["broker"]:
            read_broker(mqtt["broker"], mqtt["password_file"], mqtt["ca_file"])  # a mistake stops the launch
            checked_prefix(mqtt["prefix"] or NAMESPACE)
            nodes.append(self.node("mqtt", mqtt))
        return nodes

    def rviz(self, use_sim_time: bool) -> list[Action]:
        if not is_on(self._context, "rviz"):
            return []
        overlays = {name: camera_topic(name, "overlay") for name in self.room.cameras}
        template = get_package_share_path(PACKAGE) / "config" / "room.rviz"
        config = write_rviz_config(template, self.room, self._given["room_frame"], overlays)
        rviz = Node(
            package="rviz2",
            executable="rviz2",
            exec_name="rviz",
            namespace=self._given["namespace"],
            arguments=["-d", str(config)],
            ros_arguments=_parameter_arguments({"use_sim_time": use_sim_time}),
            prefix=tied_to_launch(),
        )
        return [rviz]
