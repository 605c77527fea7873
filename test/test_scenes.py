"""The whole tracker on simulated scenes that go wrong in real rooms."""

from dataclasses import replace
from functools import cache
from itertools import chain, cycle

import cv2
import numpy as np
import pytest

from sifttrack.pipeline import Tracker
from sifttrack.simulate import Options, Simulation, layout


def simulation(scenario, **changes):
    return Simulation(Options.of(scenario, size=(320, 240), rate=10, **changes))


WALKERS = simulation("walkers", cameras=3, people=2, length=18)


@cache
def walk():
    return list(WALKERS)


def at(stamp, instant):
    return replace(instant, stamp=stamp, pictures=[replace(each, stamp=stamp) for each in instant.pictures])


def frozen(instant, seconds):
    """The instant goes on for so long, with only the sensor's noise."""
    random = np.random.default_rng(0)

    def shot(picture):
        image = picture.image + random.normal(0, 1.5, picture.image.shape)
        return replace(picture, image=image.round().clip(0, 255).astype(np.uint8))

    shots = cycle([replace(instant, pictures=[shot(each) for each in instant.pictures]) for _ in range(7)])
    return (at(instant.stamp + pause, next(shots)) for pause in np.arange(0.1, seconds, 0.1))


def indoors(person):
    """Beyond the doors people are glimpsed by one camera, and coast for a moment once the wall hides them."""
    return 0 < person.position[1] < layout.WIDTH


def follow(tracker, instants, alter=lambda picture: picture.image):
    """Per instant: the stamp, each scored person's id in the result or 0, and how many results are nobody."""
    for instant in instants:
        scene, _ = tracker.update([replace(each, image=alter(each)) for each in instant.pictures])
        truth = np.array([person.position for person in instant.people]).reshape(-1, 3)
        gaps = {person.id: np.linalg.norm(truth - person.position, axis=1) for person in scene.people}
        found = {
            true.id: next((number for number, gap in gaps.items() if gap[k] < 0.4), 0)
            for k, true in enumerate(instant.people)
            if true.scored
        }
        yield (
            instant.stamp,
            found,
            sum(gaps[person.id].min(initial=9) > 0.8 for person in scene.people if indoors(person)),
        )


def assert_followed(rows, since, people):
    """From then on, each person has one id nearly throughout, and there is nearly never anybody else."""
    rows = [row for row in rows if row[0] >= since]
    for person in range(1, people + 1):
        numbers = [found[person] for _, found, _ in rows if person in found]
        assert max(map(numbers.count, set(numbers) - {0})) > 0.95 * len(numbers), (person, numbers)
    assert sum(phantoms for _, _, phantoms in rows) < 0.05 * len(rows)


def test_a_seminar_with_tables_slides_shadows_and_a_light_switch():
    seminar = simulation("seminar", length=30)
    assert_followed(follow(Tracker(seminar.room), seminar), since=12, people=5)


def test_people_in_the_first_frame_are_found_and_leave_no_ghost():
    walkers = simulation("walkers", cameras=3, people=3, length=24)
    assert_followed(follow(Tracker(walkers.room), walkers.instants(start=12)), since=16, people=3)


def test_the_cameras_go_to_infrared():
    def infrared(picture):
        if picture.stamp < 10:
            return picture.image
        glow = np.linspace(0.5, 1.2, picture.image.shape[0], dtype=np.float32)[:, None]
        return cv2.cvtColor((picture.image[..., 2] * glow).clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)

    assert_followed(follow(Tracker(WALKERS.room), walk(), infrared), since=8, people=2)


def test_uncalibrated_cameras_share_no_id():
    walkers = simulation("walkers", people=1, length=8)
    cameras = {name: replace(each, calibration=None) for name, each in walkers.room.cameras.items()}
    tracker, ids = Tracker(replace(walkers.room, cameras=cameras)), {name: set() for name in cameras}
    for instant in walkers:
        for name, boxes in tracker.update(instant.pictures)[0].boxes.items():
            ids[name] |= {box.id for box in boxes}
    first, second = ids.values()
    assert first and second and first.isdisjoint(second)


def test_reflections_in_the_floor_are_nobody():
    empty = {each.camera: each.image for each in walk()[0].pictures}

    def shiny(picture):
        image = picture.image.astype(np.float32)
        figures = image - empty[picture.camera]
        for true in walk()[round(picture.stamp * 10)].boxes[picture.camera]:
            left, top, right, feet = np.int32(true.box)
            height = min(feet - top, len(image) - feet)
            image[feet : feet + height, left:right] += 0.25 * figures[feet - height : feet, left:right][::-1]
        return image.clip(0, 255).astype(np.uint8)

    assert_followed(follow(Tracker(WALKERS.room), walk(), shiny), since=9, people=2)


def test_people_whose_legs_are_below_every_picture_are_placed():
    height, cameras = 130, {}
    for name, camera in WALKERS.room.cameras.items():
        lens = replace(camera.lens, size=(320, height))
        cameras[name] = replace(camera, lens=lens, calibration=replace(camera.calibration, lens=lens))
    boxes = [true.box for instant in walk()[90:] for seen in instant.boxes.values() for true in seen]
    assert np.mean([top < height < bottom for _, top, _, bottom in boxes]) > 0.9
    rows = follow(Tracker(replace(WALKERS.room, cameras=cameras)), walk(), lambda each: each.image[:height])
    assert_followed(rows, since=9, people=2)


def test_a_camera_changes_its_resolution_and_people_keep_ids_and_places():
    def resized(picture):
        return (
            cv2.resize(picture.image, (640, 480)) if picture.stamp > 12 and picture.camera == "cam1" else picture.image
        )

    assert_followed(follow(Tracker(WALKERS.room), walk(), resized), since=9, people=2)


@pytest.mark.parametrize("step", [3600, 1.8e9])
def test_people_are_followed_after_the_clock_steps_forward(step):
    """The longer one is a machine without a clock of its own that finds a time server."""
    instants = [*walk()[:100], *(at(each.stamp + step, each) for each in walk()[100:])]
    assert_followed(follow(Tracker(WALKERS.room), instants), since=step + 13, people=2)


@pytest.mark.parametrize(
    ("start", "stop"), [(70, 135), (60, 110), (0, 120)], ids=["soon after the start", "sooner", "as the slide changes"]
)
def test_people_who_stop_are_kept_long_after_a_thing_would_be_background(start, stop):
    instants = chain(walk()[start : stop + 1], frozen(walk()[stop], 3 * WALKERS.room.settings.foreground.absorb_time))
    assert_followed(follow(Tracker(WALKERS.room), instants), since=stop / 10, people=2)


def door_scenes(hinge, shut, inward):
    """A leaf of 0.9 by 2 m swings open after two seconds in the empty room."""
    tracker = Tracker(WALKERS.room)
    for instant in frozen(walk()[0], 12):
        angle = np.pi / 2 * np.clip((instant.stamp - 2) / 1.5, 0, 1)
        edge = hinge + 0.9 * (np.cos(angle) * np.array(shut) + np.sin(angle) * np.array(inward))
        pictures = [replace(each, image=each.image.copy()) for each in instant.pictures]
        for each in pictures:
            camera = WALKERS.room.calibrations[each.camera]
            if camera.sees(np.array([(*edge, 1.0)])).all():
                corners, _ = camera.project([(*hinge, 0), (*edge, 0), (*edge, 2), (*hinge, 2)])
                cv2.fillConvexPoly(each.image, np.int32(corners), (40, 70, 110))
        yield tracker.update(pictures)[0]


@pytest.mark.parametrize(
    "door",
    [
        ((3, 0), (1, 0), (0, 1)),
        ((4.5, 6), (1, 0), (0, -1)),
        ((0, 3), (0, 1), (1, 0)),
        ((6, 6), (-1, 0), (0, -1)),
        ((2, 6), (1, 0), (0, -1)),
        ((1.7, 6), (-1, 0), (0, -1)),
    ],
)
def test_a_door_is_nobody_while_it_swings_open_and_while_the_background_learns_it(door):
    assert not [scene.stamp for scene in door_scenes(*door) if scene.people]
