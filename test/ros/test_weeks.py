"""What goes wrong in a room that is left running: failing respawns, a cleared /tmp, logs that grow."""

import fcntl
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import psutil
import pytest
from rcl_interfaces.srv import GetParameters
from rig import wait_for
from rig.programs import Program, is_alive, launch, run
from sifttrack_ros.msg import View

from sifttrack_ros import respawning, source_node
from sifttrack_ros.process import BAD_INPUT

pytestmark = pytest.mark.usefixtures("compiled")
RUNNING = SimpleNamespace(is_shutdown=False)


def write_still_room(folder, camera="cam"):
    cv2.imwrite(str(folder / "still.png"), np.zeros((240, 320, 3), np.uint8))
    (folder / "room.yaml").write_text(f"cameras: {{{camera}: {{source: still.png}}}}", encoding="utf-8")
    return folder / "room.yaml"


def large_segments(pid):
    """The process's own and those that it reads."""
    paths = {Path(each.path) for each in psutil.Process(pid).memory_maps() if each.path.startswith("/dev/shm/fast")}
    return [path for path in paths if path.exists() and path.stat().st_size > 2**25]


def abandoned_segments():
    """Fast DDS locks a file beside each segment for as long as its process lives."""
    found = set()
    for lock in Path("/dev/shm").glob("fast*_" + "[0-9a-f]" * 16 + "_el"):
        with suppress(OSError), lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            found.add(lock)
    return found


def is_pausing(program):
    with suppress(psutil.NoSuchProcess):
        return any(each.name() == "sleep" for each in program.family())


def test_a_node_returns_after_tmp_is_cleared_and_the_room_file_was_gone(tmp_path):
    path, temporary = write_still_room(tmp_path), tmp_path / "tmp"
    temporary.mkdir()
    with launch("room", environment={"TMPDIR": str(temporary)}, room=path, fusion="false") as room:
        room.said("source_cam]: ready")
        room.said("camera_cam]: ready")
        assert not list(temporary.iterdir())
        segments = large_segments(room.pid_of("source_cam"))
        path.rename(tmp_path / "away")
        os.kill(room.pid_of("source_cam"), signal.SIGKILL)
        wait_for(lambda: f"error: {path}" in room.log and is_pausing(room), "a longer pause")
        (tmp_path / "away").rename(path)
        room.said("source_cam]: ready", times=2)
        assert segments and not any(each.exists() for each in segments)
        assert "Traceback" not in room.log


def test_failed_starts_are_spaced_out_and_a_steady_run_is_respawned_at_once(monkeypatch):
    clock, event = SimpleNamespace(monotonic=lambda: now), SimpleNamespace(cmd=["node"], returncode=1)
    monkeypatch.setattr(respawning, "time", clock)
    now, pauses = 0, []
    on_exit = respawning.Respawns(leaves_memory=False)
    for lasted in [1] * 9 + [3600, 1]:
        now += lasted
        on_exit(event, RUNNING)
        words = " ".join(event.cmd).split()
        pauses.append(int(words[words.index("sleep") + 1]) if "sleep" in words else 0)
        now, event.returncode = now + pauses[-1], BAD_INPUT
        assert words[-1] == "node" and words.count("node") == 1
    assert pauses == [0, 0, 2, 4, 8, 16, 30, 30, 30, 0, 0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_node_that_waits_for_its_respawn(monkeypatch, number):
    monkeypatch.setattr(respawning, "PAUSES", [3600])
    event = SimpleNamespace(cmd=[sys.executable, "-c", "print('started')"], returncode=1)
    respawning.Respawns(leaves_memory=False)(event, RUNNING)
    with Program(*event.cmd) as waiting:
        wait_for(lambda: is_pausing(waiting), "the pause")
        family = waiting.family()
        waiting.process.send_signal(number)
        assert waiting.wait() == 0 and not waiting.log
        wait_for(lambda: not any(map(is_alive, family)), "the pause to end")


def test_a_source_that_keeps_ending_is_logged_once(probe, tmp_path):
    with run("source", room=write_still_room(tmp_path)) as source:
        wait_for(lambda: int(probe.status("sifttrack/source: cam")["connections"]) >= 3, "three laps")
        assert source.log.count("connected to") == 1


def test_a_source_that_gives_one_picture_is_not_asked_again_at_once(monkeypatch):
    def snapshot():
        node.finished = True
        yield np.zeros((24, 32, 3), np.uint8)

    node, pauses = MagicMock(finished=False, _pictures=0, _connections=0, _trouble=""), []
    node._source.pictures = snapshot
    monkeypatch.setattr(source_node, "time", SimpleNamespace(monotonic=lambda: 0.0, sleep=pauses.append))
    source_node.SourceNode._read(node)
    assert node._pictures == 1 and pauses == [source_node.RETRY_PERIOD]


def test_launch_arguments_stay_text_and_a_parameter_file_wins(probe, tmp_path):
    folder = tmp_path / """Zoë's "room": #1 \\ $(x)"""
    folder.mkdir()
    path = write_still_room(folder, "y")
    (tmp_path / "params.yaml").write_text("/**: {ros__parameters: {use_sim_time: true}}")
    arguments = {"room_frame": "1e3", "frame_prefix": "n", "params": tmp_path / "params.yaml"}
    with launch("room", room=path, fusion="false", **arguments) as room:
        room.said("source_y]: ready")
        names = ["room", "camera", "room_frame", "frame_prefix", "use_sim_time"]
        *texts, flag = probe.call(GetParameters, "/sifttrack/source_y/get_parameters", names=names).values
    assert [each.string_value for each in texts] == [str(path), "y", "1e3", "n"] and flag.bool_value


@pytest.mark.parametrize(
    ("room", "parameters", "cause"),
    [
        ("cameras: {door: {topic: /front-door/image}}", None, "room.yaml: cameras.door.topic is not a ROS topic"),
        ("cameras: {door: {topic: 'rtsp://me:secret@127.0.0.1/s'}}", None, "room.yaml: cameras.door.topic is not"),
        ("{cameras: {door: {}}, sensors: {tag: {topic: /uwb/1}}}", None, "room.yaml: sensors.tag.topic is not"),
        ("cameras: {door: {}}", "foreground.threshold: 4", "params.yaml: Cannot have a value before ros__parameters"),
    ],
)
def test_input_that_would_crash_a_node_for_ever_ends_the_launch(tmp_path, room, parameters, cause):
    (tmp_path / "room.yaml").write_text(room)
    (tmp_path / "params.yaml").write_text(parameters or "/**: {ros__parameters: {patience: 3.0}}")
    with launch("room", room=tmp_path / "room.yaml", params=tmp_path / "params.yaml") as program:
        assert program.wait() != 0
        assert cause in program.log
        assert not any(word in program.log for word in ("Traceback", "process started", "secret"))


@pytest.mark.parametrize(
    ("camera", "parameters", "cause"),
    [
        ("{topic: /front-door/image}", {}, "cameras.door.topic is not a ROS topic"),
        ("{}", {"detections": "/my-boxes"}, "parameter detections is not a ROS topic"),
    ],
)
def test_a_node_that_refuses_its_input_says_why_and_leaves_no_shared_memory(tmp_path, camera, parameters, cause):
    (tmp_path / "room.yaml").write_text(f"cameras: {{door: {camera}}}")
    before = abandoned_segments()
    with run("camera", room=tmp_path / "room.yaml", **parameters) as node:
        assert node.wait() == BAD_INPUT
        assert cause in node.log and "Traceback" not in node.log
    assert abandoned_segments() <= before


def test_two_launched_rooms_keep_their_topics_and_frames_apart(probe, tmp_path):
    room = write_still_room(tmp_path)
    (tmp_path / "site.launch.xml").write_text(f"""<launch>
      <let name="file" value="$(find-pkg-share sifttrack_ros)/launch/room.launch.py"/>
      <let name="fusion" value="false"/>
      <group>
        <include file="$(var file)"><arg name="room" value="{room}"/><arg name="namespace" value="east"/></include>
      </group>
      <group>
        <set_remap from="cam/view" to="/seen"/>
        <include file="$(var file)"><arg name="room" value="{room}"/><arg name="namespace" value="site/west"/></include>
      </group>
    </launch>""")
    east, west = probe.collect(View, "/east/cam/view"), probe.collect(View, "/seen")
    with Program("ros2", "launch", tmp_path / "site.launch.xml"):
        probe.wait(lambda: east and west, "both rooms' views")
    assert {each.header.frame_id for each in east} == {"east/cam_optical_frame"}
    assert {each.header.frame_id for each in west} == {"site/west/cam_optical_frame"}
