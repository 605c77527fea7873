"""What fusion says of a camera in trouble, and what it keeps for its next run."""

from dataclasses import replace

import pytest
from geometry_msgs.msg import PoseWithCovarianceStamped
from rig.footage import START, Driver, simulation, write_room

from sifttrack.room import Sensor
from sifttrack.room_file import load_room, save_room
from sifttrack.wire.basics import header_fields
from sifttrack_ros.camera_node import CameraNode
from sifttrack_ros.fusion_node import FusionNode
from sifttrack_ros.ledger import LAST_ID, Ledger
from sifttrack_ros.messages import build

STATUS = "sifttrack/fusion: cam1"


def start_room(bench, folder):
    """The fusion node and the driver."""
    path = write_room(folder)
    for name in simulation().room.cameras:
        bench.host(CameraNode, "-r", f"__node:=camera_{name}", room=path, camera=name)
    fusion, driver = bench.host(FusionNode, room=path), Driver(bench)
    driver.connect()
    return fusion, driver


def test_a_distrusted_camera_is_reported_until_it_agrees_again(bench, tmp_path, monkeypatch, capfd):
    fusion, driver = start_room(bench, tmp_path)
    update = fusion._fusion.update
    with monkeypatch.context() as patch:
        patch.setattr(fusion._fusion, "update", lambda *given: replace(update(*given), distrusted=("cam1",)))
        driver.play(0, 2)
    for _ in range(2):
        bench.status(STATUS, "cam1 disagrees with the others", "bumped", fused=2)
    assert capfd.readouterr().err.count("cam1 disagrees") == 1
    driver.play(2, 3)
    bench.status(STATUS, fused=3)
    assert "disagrees" not in bench.statuses[STATUS][0]


def test_skew_comes_with_its_remedy(bench, tmp_path, monkeypatch):
    fusion, _ = start_room(bench, tmp_path)
    timing = {name: replace(each, skew=-0.4) for name, each in fusion._views.timing().items()}
    monkeypatch.setattr(fusion._views, "timing", lambda: timing)
    monkeypatch.setattr("sifttrack_ros.fusion_health.SILENCE", float("inf"))
    bench.status(STATUS, "0.40 s behind", "add 0.40 to its time_offset", **{"skew (ms)": -400})


def test_a_sensor_with_many_unknown_frames_is_logged_once(bench, tmp_path, capfd):
    path = write_room(tmp_path, ["cam1"])
    save_room(replace(load_room(path), sensors={"radar": Sensor("radar", "/radar")}), tmp_path / "with.yaml")
    bench.host(FusionNode, room=str(tmp_path / "with.yaml"))
    radar = bench.node.create_publisher(PoseWithCovarianceStamped, "/radar", 10)
    bench.wait(radar.get_subscription_count, "fusion")
    for frame in "left", "right", "left", "right":
        radar.publish(build(PoseWithCovarianceStamped, {"header": header_fields(START, frame)}))
    bench.status("sifttrack/fusion: sensor radar", "from right to map", readings=4)
    assert capfd.readouterr().err.count("are ignored") == 1


def test_ids_are_reserved_once_the_disk_allows_it_again():
    ledger = Ledger("/room", 0)
    ledger.path.with_suffix(".new").mkdir(parents=True)
    with pytest.raises(OSError, match="directory"):
        ledger.note(5, 1)
    ledger.path.with_suffix(".new").rmdir()
    ledger.note(5, 1)
    assert Ledger("/room", 0).first_id == 101


def test_ids_start_again_before_they_overflow_and_after_a_torn_file():
    ledger = Ledger("/room", 0)
    ledger.note(LAST_ID, 1)
    assert Ledger("/room", 0).first_id <= 101
    ledger.path.write_text('{"reserved": 3')
    assert Ledger("/room", 0).first_id == 1
