"""The source node, the transport of large pictures, and the end of a process."""

import os
import shutil
import signal
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle

import cv2
import numpy as np
import psutil
import pytest
from rcl_interfaces.msg import Log, ParameterEvent
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.utilities import get_rmw_implementation_identifier
from rig import TIMEOUT, wait_for
from rig.footage import image_fields, instants, write_room
from rig.programs import Program, launch, run
from sensor_msgs.msg import CameraInfo, Image

from sifttrack.io.video import VideoWriter
from sifttrack_ros.messages import build

pytestmark = pytest.mark.usefixtures("compiled")
PASSWORD = "s3cret-pw"
BEST_EFFORT = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)


class NetworkCamera(BaseHTTPRequestHandler):
    """An MJPEG stream, while the server's `plugged` is set."""

    def do_GET(self):
        if not self.server.plugged.is_set():
            return self.send_error(503)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
        self.end_headers()
        jpeg = cv2.imencode(".jpg", instants()[0].pictures[0].image)[1].tobytes()
        while self.server.plugged.is_set():
            self.wfile.write(
                b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
            )
            time.sleep(0.1)

    def log_message(self, *_):
        pass


@pytest.fixture
def stream():
    with ThreadingHTTPServer(("127.0.0.1", 0), NetworkCamera) as server:
        server.plugged, server.handle_error = threading.Event(), lambda *_: None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.plugged.clear()
        server.shutdown()


def test_a_stream_is_reconnected_and_its_password_stays_secret(probe, stream, tmp_path):
    url = f"http://admin:{PASSWORD}@127.0.0.1:{stream.server_port}/video?pwd={PASSWORD}"
    public = [probe.collect(Log, "/rosout"), probe.collect(ParameterEvent, "/parameter_events")]
    infos = probe.collect(CameraInfo, "/sifttrack/cam1/camera_info")
    status = "sifttrack/source_cam1: cam1"
    with launch("room", room=write_room(tmp_path, ["cam1"], source=url), fusion="false") as room:
        for connections in 1, 2:
            probe.status(status, "gives no pictures")
            public.append(dict(probe.statuses))
            stream.plugged.set()
            probe.status(status, "OK", connections=connections)
            tracked = int(probe.status("sifttrack/camera_cam1: cam1")["tracked"])
            wait_for(lambda: int(probe.status("sifttrack/camera_cam1: cam1")["tracked"]) > tracked)  # noqa: B023
            stream.plugged.clear()
        assert (infos[0].width, infos[0].header.frame_id) == (320, "cam1_optical_frame") and infos[0].k[0] > 0
        commands = [each.cmdline() for each in room.family()]
        logs = [path.read_text() for path in (tmp_path / "ros" / "log").rglob("*.log")]
        assert logs and PASSWORD not in repr([room.log, logs, commands, public])


def test_large_raw_pictures_arrive_best_effort_and_a_users_profile_is_kept(probe, tmp_path):
    video = VideoWriter(tmp_path / "cam.mp4", 5, (1920, 1080))
    for level in range(10):
        video.write(np.full((1080, 1920, 3), 20 * level, np.uint8))
    video.close()
    (tmp_path / "room.yaml").write_text("cameras: {cam: {source: cam.mp4}}")
    numbers = []
    topic = "/sifttrack/cam/image_raw"
    probe.node.create_subscription(
        Image, topic, lambda _, info: numbers.append(info["publication_sequence_number"]), BEST_EFFORT
    )
    with launch("room", room=tmp_path / "room.yaml", fusion="false") as room:
        probe.wait(lambda: len(numbers) >= 25, "pictures")
        assert numbers[24] - numbers[4] <= 22
        ours = psutil.Process(room.pid_of("source_cam")).environ()["FASTRTPS_DEFAULT_PROFILES_FILE"]
        room.said("camera_cam]: ready")
        assert psutil.Process(room.pid_of("camera_cam")).environ()["FASTRTPS_DEFAULT_PROFILES_FILE"] != ours
        assert "XMLPARSER" not in room.log
    own = {"FASTRTPS_DEFAULT_PROFILES_FILE": str(shutil.copy(ours, tmp_path / "own.xml"))}
    with launch("room", environment=own, room=tmp_path / "room.yaml", fusion="false") as room:
        room.said("source_cam]: ready")  # between two execs, a process shows no environment
        assert psutil.Process(room.pid_of("source_cam")).environ().items() >= own.items()


def test_pictures_that_the_default_transport_loses_are_counted_with_the_remedy(probe, tmp_path):
    if "fastrtps" not in get_rmw_implementation_identifier() or any(name.startswith("FAST") for name in os.environ):
        pytest.skip("the transport is not Fast DDS's default")
    driver = probe.node.create_publisher(Image, "/cam1/image_raw", BEST_EFFORT)
    images = cycle([np.zeros((1440, 1920, 3), np.uint8), instants()[0].pictures[0].image])

    def reported():
        driver.publish(build(Image, image_fields(next(images), time.time())))
        message, values = probe.statuses.get("sifttrack/camera: cam1", ("", {}))
        return "lost on the way" in message and "fastdds.xml" in message and int(values["lost"])

    with run("camera", room=write_room(tmp_path, ["cam1"])) as camera:
        camera.said("ready")
        probe.wait(reported, lambda: probe.statuses)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("moment", ["starting", "running"])
def test_a_signal_ends_a_node_quietly(tmp_path, number, moment):
    from ros2run.api import get_executable_path

    fusion = get_executable_path(package_name="sifttrack_ros", executable_name="fusion")
    with Program(fusion, "--ros-args", "-p", f"room:={write_room(tmp_path)}") as node:
        if moment == "running":
            node.said("ready")
        else:
            wait_for(lambda: psutil.Process(node.process.pid).num_threads() > 1, "DDS to start")
        node.process.send_signal(number)
        assert node.wait() == 0
        assert "Traceback" not in node.log


def test_sigterm_ends_a_source_that_is_stuck_on_its_camera(tmp_path):
    from ros2run.api import get_executable_path

    source = get_executable_path(package_name="sifttrack_ros", executable_name="source")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT)
        room = write_room(tmp_path, ["cam1"], source=f"rtsp://admin:{PASSWORD}@127.0.0.1:{server.getsockname()[1]}/s")
        with Program(source, "--ros-args", "-p", f"room:={room}") as node, server.accept()[0] as connection:
            assert b"RTSP/1.0" in connection.recv(1000)
            node.process.terminate()
            assert node.wait() == 0
            assert "Traceback" not in node.log and PASSWORD not in node.log
