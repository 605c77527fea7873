"""Floors on real footage, with the defaults. They only go up.

Each lies a little below the measured figure, because another version of NumPy or OpenCV rounds differently, and in a
crowd one rounding can decide a crossing.
"""

import math
from itertools import islice

import numpy as np
import pytest

from sifttrack.io.recording import open_recording
from sifttrack.io.results import Tables
from sifttrack.offline import track
from sifttrack.pipeline import Tracker

FLOORS = {
    "pets": {
        "view1": {"IDF1": 83, "HOTA": 64, "tracks_kept": 84, "ids_agree": 95},
        "view6": {"IDF1": 90, "tracks_kept": 90, "ids_agree": 95},
        "people": {"IDF1": 83, "MOTA": 85},
    },
    "meeting_room": {"people": {"IDF1": 96, "within_300mm": 94}},
    "terrace": {"people": {"IDF1": 90, "MOTA": 92}},
}


@pytest.mark.parametrize("name", FLOORS)
def test_accuracy_holds_its_floors(data, name, tmp_path):
    pytest.importorskip("trackeval")
    from sifttrack.evaluate import evaluate

    meshes = heads = 0
    with open_recording(data / name) as source:
        tables = Tables(tmp_path, source.room.cameras)
        for instant, scene, views in track(source):
            tables.write(instant, scene, views)
            meshes += sum(len(mesh.points) > 0 for view in views for mesh in view.meshes)
            heads += sum(len(view.head_detections) for view in views)
        tables.close()
    figures = evaluate(data / name, tmp_path)
    missed = {
        (part, figure): figures[part][figure]
        for part, floors in FLOORS[name].items()
        for figure, floor in floors.items()
        if figures[part][figure] < floor
    }
    assert not missed
    assert figures["people"]["odd_heights"] <= 1
    assert meshes > instant.frame and heads > instant.frame / 2


def test_the_studio_has_one_person_from_the_sixth_second_on(data):
    with open_recording(data / "studio") as source:
        ids = [(scene.stamp, tuple(person.id for person in scene.people)) for _, scene, _ in track(source)]
    assert {people for stamp, people in ids if stamp >= 5} == {(1,)}
    assert {people for _, people in ids} == {(), (1,)}


@pytest.mark.parametrize(("camera", "start"), [("cam1", 4), ("cam1", 8), ("cam2", 8), ("cam3", 8)])
def test_a_camera_that_is_out_for_three_seconds_and_starts_afresh_costs_no_id(data, camera, start):
    """By the fourteenth second, both people have come back from where only cam1 sees them."""
    ids = {}
    with open_recording(data / "meeting_room") as source:
        tracker = Tracker(source.room)
        for instant in source:
            out = start <= instant.stamp < start + 3
            if out:
                tracker.cameras[camera].reset()
            scene, _ = tracker.update([each for each in instant.pictures if not out or each.camera != camera])
            ids[instant.stamp] = {person.id for person in scene.people}
    assert set.union(*ids.values()) == {1, 2}
    assert all(people == {1, 2} for stamp, people in ids.items() if 13 < stamp < 15)


@pytest.mark.parametrize(("name", "first", "last"), [("terrace", 1500, 2000), ("meeting_room", 150, 466)])
def test_a_cold_start_among_people_settles_within_seconds(data, name, first, last):
    """From the fourth second on, nearly every labelled person has someone within half a metre."""
    truth = np.genfromtxt(data / name / "truth" / "people.csv", delimiter=",", names=True)
    found = []
    with open_recording(data / name) as source:
        tracker = Tracker(source.room)
        for instant in islice(source, first - 1, last):
            scene, _ = tracker.update(instant.pictures)
            rows = truth[(truth["frame"] == instant.frame) & (truth["scored"] > 0)]
            for row in rows if instant.frame > first + 3 * source.rate else ():
                found.append(any(math.dist(each.position[:2], (row["x"], row["y"])) < 0.5 for each in scene.people))
    assert np.mean(found) > 0.93
