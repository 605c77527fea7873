"""The simulated room: ros2 launch sifttrack_ros demo.launch.py"""

from typing import Any

from ament_index_python import get_package_prefix
from launch.actions import ExecuteProcess, LogInfo, OpaqueFunction

from launch import Action, LaunchContext, LaunchDescription
from sifttrack.errors import InputError
from sifttrack.io.recording import ROOM_FILE
from sifttrack_ros.launching import PACKAGE, common_arguments
from sifttrack_ros.ledger import state_folder
from sifttrack_ros.replaying import replay, replay_arguments
from sifttrack_ros.respawning import tied_to_launch


def start(context: LaunchContext) -> list[Action]:
    folder = state_folder() / "demo"
    if (folder / ROOM_FILE).exists():
        return replay(context, folder)

    def rendered(event: Any, context: LaunchContext) -> list[Action]:
        if context.is_shutdown:
            return []
        if event.returncode:
            raise InputError(f"{folder}: the simulated room could not be written")
        return replay(context, folder)

    command = [f"{get_package_prefix(PACKAGE)}/bin/sifttrack", "simulate", "--out", str(folder)]
    render = ExecuteProcess(cmd=command, name="simulate", prefix=tied_to_launch(), output="screen", on_exit=rendered)
    return [LogInfo(msg=f"Rendering the simulated room into {folder}, once"), render]


def generate_launch_description() -> LaunchDescription:
    arguments = [*replay_arguments(loop=True), *common_arguments(rviz=True)]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
