"""The launch of a recording or a bag."""

import math
from pathlib import Path

from launch.action import Action
from launch.actions import DeclareLaunchArgument, ExecuteProcess, Shutdown
from launch.launch_context import LaunchContext

from sifttrack.errors import InputError
from sifttrack.io.recording import ROOM_FILE, is_bag
from sifttrack.wire.names import camera_topic, picture_topic
from sifttrack_ros.launching import RoomLaunch, is_on, switch, transport
from sifttrack_ros.respawning import tied_to_launch

BAG_DELAY = 2.0  # seconds for the camera nodes to find the bag's publishers
PATIENCE = 60.0  # seconds for which cameras expect no picture: a replay waits for the slowest node
STEP_DEADLINE = 5.0  # seconds: at a rate of 0 nobody is in a hurry


def replay_arguments(loop: bool) -> list[Action]:
    speed = "The speed. For a recording, 0 is as fast as the nodes take it, with no picture skipped."
    rate = DeclareLaunchArgument("rate", default_value="1.0", description=speed)
    return [rate, switch("loop", loop, "Start again at the end, instead of ending the launch.")]


def replay(context: LaunchContext, path: Path, room_file: Path | None = None) -> list[Action]:
    if not path.exists():
        raise InputError(f"{path}: no such recording or bag")
    if path.suffix == ".bag" and path.is_file():
        raise InputError(f"{path}: ROS 2 cannot play a ROS 1 bag; use `sifttrack track`, or rosbags-convert first")
    folder = path if path.is_dir() else path.parent
    room_file = room_file or (path if path.suffix in (".yaml", ".yml") else folder / ROOM_FILE)
    if room_file == folder / ROOM_FILE and not room_file.exists():
        raise InputError(f"{folder}: there is no {ROOM_FILE} here; name the room file with room:=FILE")
    return _replay_bag(context, path, room_file) if is_bag(path) else _replay_videos(context, folder, room_file)


def _replay_videos(context: LaunchContext, folder: Path, room_file: Path) -> list[Action]:
    rate = _rate(context)
    launch = RoomLaunch(context, room_file, {} if rate else {"timing.deadline": STEP_DEADLINE})
    cameras = [
        launch.for_camera("camera", camera, {"topic": camera_topic(name, "image_raw"), "patience": PATIENCE})
        for name, camera in launch.room.cameras.items()
    ]
    player = launch.node(
        "player",
        {"recording": str(folder.absolute()), "rate": rate, "loop": is_on(context, "loop")},
        respawn=False,
        on_exit=_end,
    )
    return [*cameras, *launch.centre(), player, *launch.rviz(use_sim_time=False)]


def _replay_bag(context: LaunchContext, bag: Path, room_file: Path) -> list[Action]:
    launch = RoomLaunch(context, room_file, {})
    if not (rate := _rate(context)):
        raise InputError(f"{bag}: a bag needs a rate above 0")
    command = ["ros2", "bag", "play", str(bag), "--clock", "--rate", str(rate), "--delay", str(BAG_DELAY)]
    command += ["--disable-keyboard-controls", *(["--loop"] if is_on(context, "loop") else [])]
    play = ExecuteProcess(
        cmd=command,
        name="bag",
        additional_env=transport(context, pictures=True),
        prefix=tied_to_launch(),
        on_exit=_end,
        output="screen",
    )
    gate = launch.node("ready", respawn=False, on_exit=lambda _, context: None if context.is_shutdown else [play])
    cameras = [
        launch.for_camera("camera", each, {"topic": picture_topic(each), "patience": PATIENCE})
        for each in launch.room.cameras.values()
    ]
    return [*cameras, *launch.centre(), gate, *launch.rviz(use_sim_time=True)]


def _rate(context: LaunchContext) -> float:
    text = context.launch_configurations["rate"]
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"rate must be a number, 0 or more, not {text!r}")


def _end(event: object, context: LaunchContext) -> list[Action]:
    if context.is_shutdown:
        return []
    if getattr(event, "returncode", 0):
        raise InputError("the replay failed; its message is above")
    return [Shutdown(reason="the replay has ended")]
