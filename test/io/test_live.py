from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock, call

import cv2
import numpy as np
import pytest

from sifttrack.io import live
from sifttrack.io.video import VideoWriter


@pytest.mark.parametrize(("source", "opened"), [("2", (2,)), ("/dev/v4l/acme", ("/dev/v4l/acme", cv2.CAP_V4L2))])
def test_a_usb_camera_is_asked_for_mjpeg_at_the_lens_size_and_released_when_unplugged(monkeypatch, source, opened):
    monkeypatch.setattr(cv2, "VideoCapture", opening := Mock())
    device = opening.return_value
    device.read.side_effect = [(True, "first"), (True, "second"), (False, None)]
    assert list(live.LiveSource(source, Path("room"), (640, 480)).pictures()) == ["first", "second"]
    opening.assert_called_once_with(*opened)
    assert device.set.call_args_list == [
        call(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")),
        call(cv2.CAP_PROP_FRAME_WIDTH, 640),
        call(cv2.CAP_PROP_FRAME_HEIGHT, 480),
    ]
    device.release.assert_called_once()


def test_a_file_beside_the_room_file_plays_at_its_own_rate(tmp_path, monkeypatch):
    video, slept = VideoWriter(tmp_path / "clip.mp4", 5, (64, 48)), []
    for _ in range(4):
        video.write(np.zeros((48, 64, 3), np.uint8))
    video.close()
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append))
    assert len(list(live.LiveSource("clip.mp4", tmp_path, None).pictures())) == 4
    assert slept == pytest.approx([0.2] * 4)
