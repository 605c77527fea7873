"""The whole tracker against shiny floors, cut-off bodies, new picture sizes and clock steps."""

import runpy
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from sifttrack.pipeline import Tracker

SCENES = runpy.run_path(str(Path(__file__).with_name("test_scenes.py")))
simulation, follow, assert_followed = (SCENES[name] for name in ("simulation", "follow", "assert_followed"))
WALKERS = simulation("walkers", cameras=3, people=2, length=18)


@cache
def walk():
    return list(WALKERS)


def at(stamp, instant):
    return replace(instant, stamp=stamp, pictures=[replace(each, stamp=stamp) for each in instant.pictures])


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
