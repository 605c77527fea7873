from dataclasses import replace

import numpy as np
import pytest

from sifttrack.fusion.body import Body
from sifttrack.records import Mesh, PersonBox

RED, BLUE, GREY = 122, 102, 187
PERIOD = 0.08


def ids(scenes):
    return {person.id for scene in scenes for person in scene.people}


def pair_arrives(floor):
    floor.play(2, lambda t: [(-1.6 + 0.5 * t, 0.7, RED), (1.7 - 0.5 * t, -0.6, BLUE)])
    floor.play(3, lambda t: [(-0.6, 0.7, RED), (0.7, -0.6, BLUE)])
    return floor.who(-0.6, 0.7), floor.who(0.7, -0.6)


@pytest.mark.parametrize("cameras", [("south",), ("south", "west"), ("south", "west", "north")])
def test_a_walker_gets_one_id_a_place_a_velocity_and_boxes(floor_with, cameras):
    floor = floor_with(*cameras)
    scenes = floor.play(3, lambda t: [(-1.5 + t, 0.5, RED)])
    (person,) = scenes[-1].people
    assert ids(scenes) == {1} and scenes[8].people
    np.testing.assert_allclose(person.position, [1.46, 0.5, 1.64], atol=0.15)
    np.testing.assert_allclose(person.velocity, [1, 0, 0], atol=0.25)
    assert [box.id for name in cameras for box in scenes[-1].boxes[name]] == [1] * len(cameras)


def test_someone_who_vanishes_is_dropped_and_has_the_same_id_on_return_but_a_stranger_has_not(floor_with):
    floor = floor_with()
    red, blue = pair_arrives(floor)
    assert ids(floor.play(3, lambda t: [(0.7, -0.6, BLUE)])[12:]) == {blue}
    floor.play(1.5, lambda t: [(0.7, -0.6, BLUE), (-0.6 - 0.4 * t, 0.7, GREY)])
    stranger = floor.who(-1.18, 0.7)
    floor.play(1.5, lambda t: [(0.7, -0.6, BLUE), (-1.2, 0.7, GREY), (0.4 * t, 1.5, RED)])
    assert floor.who(0.58, 1.5) == red and stranger not in (red, blue)


def test_people_who_cross_keep_their_ids(floor_with):
    floor = floor_with()
    scenes = floor.play(2, lambda t: [(-2.5 + t, 0.2, RED), (2.5 - t, -0.2, BLUE)])
    before = floor.who(-0.58, 0.2), floor.who(0.58, -0.2)
    scenes += floor.play(2, lambda t: [(-0.5 + t, 0.2, RED), (0.5 - t, -0.2, BLUE)])
    assert (floor.who(1.42, 0.2), floor.who(-1.42, -0.2)) == before and len(ids(scenes)) == 2


def test_a_wrong_pairing_is_undone_within_a_second(floor_with):
    from sifttrack.fusion.moves import crossings

    floor = floor_with()
    before = pair_arrives(floor)
    bodies = floor.fusion._crowd.bodies
    origins = [calibration.position[:2] for calibration in floor.room.calibrations.values()]
    wrong = crossings(*origins, np.array([body.floor for body in bodies]))
    bodies[0].state[:2], bodies[1].state[:2] = wrong[0, 1], wrong[1, 0]
    floor.play(1, lambda t: [(-0.6, 0.7, RED), (0.7, -0.6, BLUE)])
    assert (floor.who(-0.6, 0.7), floor.who(0.7, -0.6)) == before


def test_swapped_ids_are_swapped_back(floor_with):
    floor = floor_with()
    red, blue = pair_arrives(floor)
    floor.play(2.5, lambda t: [(-0.6, 0.7, BLUE), (0.7, -0.6, RED)])
    assert (floor.who(-0.6, 0.7), floor.who(0.7, -0.6)) == (blue, red)


@pytest.mark.parametrize(("half", "height"), [(0.25, 0.9), (1.0, 1.9)], ids=["chair", "van"])
def test_a_moving_thing_is_not_a_person(floor_with, half, height):
    assert not ids(floor_with().play(4, lambda t: [], lambda t: [(-1 + 0.5 * min(t, 3), 0, half, height)]))


def test_nobody_stays_stuck_on_a_thing_that_they_put_down(floor_with):
    floor = floor_with()
    floor.play(2, lambda t: [(-1 + 0.5 * t, 0, RED)])
    floor.play(3, lambda t: [(0.5 * t, 0.3 * t, RED)], lambda t: [(0, 0, 0.25, 0.9)])
    assert [person.id for person in floor.scene.people] == [floor.who(1.48, 0.89)] == [1]


def test_someone_who_sits_down_is_kept_at_their_own_height(floor_with):
    floor = floor_with()
    scenes = floor.play(2, lambda t: [(-1 + 0.5 * t, 0, RED)])
    scenes += floor.play(12, lambda t: [(0, 0, RED, max(1.75 - 0.4 * t, 1.3))])
    assert ids(scenes) == {1} and scenes[-1].people[0].position[2] == pytest.approx(1.19, abs=0.06)


@pytest.mark.parametrize("cameras", [("south",), ("south", "west")])
def test_someone_as_tall_as_a_door_is_found_by_their_walk_and_kept_when_they_stop(floor_with, cameras):
    floor = floor_with(*cameras)
    scenes = floor.play(8, lambda t: [(-1.5 + min(t, 2.5), 0.5, RED, 2.0)])
    assert all([person.id for person in scene.people] == [1] for scene in scenes[25:])


def test_a_camera_that_dies_and_restarts_on_a_still_person_costs_no_id(floor_with):
    floor = floor_with()
    before, people = pair_arrives(floor), [(-0.6, 0.7, RED), (0.7, -0.6, BLUE)]
    floor.play(2, lambda t: people, cameras=["south"])
    for _ in range(60):
        floor.step([floor.view("south", people), floor.view("west", [])])
    assert tuple(sorted(before)) == tuple(person.id for person in floor.scene.people)


def test_each_view_is_used_at_its_own_stamp(floor_with):
    floor = floor_with()
    for _ in range(30):
        x = -1.5 + 1.2 * floor.stamp
        floor.step([floor.view("west", [(x, 0, RED)]), floor.view("south", [(x - 0.24, 0, RED)], lag=-0.2)])
    assert floor.scene.people[0].position[0] == pytest.approx(x, abs=0.08)


def test_people_coast_while_the_light_changes(floor_with):
    floor = floor_with()
    floor.play(2, lambda t: [(-1.5 + 0.5 * t, 0, RED)])
    for _ in range(8):
        floor.step([floor.view(name, [], relearning=True) for name in floor.room.cameras])
    scenes = floor.play(3, lambda t: [(-0.18 + 0.5 * t, 0, 13)])
    assert all([person.id for person in scene.people] == [1] for scene in scenes)


@pytest.mark.parametrize(("support", "kept"), [(0.9, True), (0.1, False)])
def test_a_firm_mesh_keeps_someone_whom_the_foreground_has_lost(floor_with, support, kept):
    floor = floor_with()
    floor.play(2, lambda t: [(-1 + 0.5 * t, 0, RED)])
    mesh = Mesh(1, 1, np.full((8, 2), 100.0), np.full(8, 5.0), np.array([10.0, 0]), support)
    for _ in range(40):
        floor.step([floor.view("south", [], meshes=(mesh,)), floor.view("west", [])])
    assert bool(floor.scene.people) == kept


@pytest.mark.parametrize("height", [1.75, 2.0])
@pytest.mark.parametrize("detected", [True, False])
def test_in_one_view_a_still_figure_is_a_person_only_if_a_detector_says_so(floor_with, detected, height):
    floor = floor_with("south")
    for _ in range(20):
        view = floor.view("south", [(0, 0, RED, height)])
        rows, columns = np.nonzero(view.mask)
        box = PersonBox(0, (columns.min(), rows.min(), columns.max(), rows.max()))
        floor.step([replace(view, detections=(box,) if detected else ())])
    assert len(floor.scene.people) == detected


def test_someone_as_tall_as_a_door_is_found_on_a_short_walk_and_kept_when_they_stop(floor_with):
    floor = floor_with()
    floor.play(2, lambda t: [(t - 1, 0, RED, 2.0)])
    assert all(len(scene.people) == 1 for scene in floor.play(5, lambda t: [(1, 0, RED, 2.0)]))
    assert floor.who(1, 0) == 1


def test_ids_go_on_after_a_reset(floor_with):
    floor = floor_with()
    floor.play(1, lambda t: [(t, 0, RED)])
    floor.fusion.reset()
    floor.stamp = 0.0
    assert ids(floor.play(1, lambda t: [(t, 0, RED)])) == {2}


@pytest.mark.parametrize("level", [0.7, 0.95])
def test_someone_is_found_at_their_height_behind_a_table_that_nobody_has_passed_yet(floor_with, level):
    floor = floor_with()
    for _ in range(12):
        x = -0.4 + 0.8 * floor.stamp
        floor.step(cut_at(floor, level, [floor.view(name, [(x, 0, RED)]) for name in floor.room.cameras]))
    (person,) = floor.scene.people
    np.testing.assert_allclose(person.position, [x, 0, 1.64], atol=0.1)


def test_a_glimpse_in_one_of_three_cameras_is_nobody_yet(floor_with):
    def first_named(*cameras):
        floor = floor_with(*cameras)
        for step in range(40):
            walker = [(-3.5 + 0.8 * floor.stamp, 5, RED)]
            views = [floor.view(name, walker if name == "south" else []) for name in cameras]
            if floor.step(views).people:
                return step * PERIOD

    assert first_named("south") + 0.3 < first_named("south", "west", "north") < 2


def cut_at(floor, level, views):
    """A table before every camera hides what is lower than this at the room's middle."""
    for view in views:
        edge = floor.room.cameras[view.camera].calibration.project([0, 0, level])[0][0, 1]
        view.mask[round(edge) :] = 0
    return views


def test_two_bodies_that_share_one_person_behind_a_table_become_one(floor_with):
    floor = floor_with()
    for camera in floor.room.calibrations.values():
        crown = camera.position + 1.4 * (np.array([0, 0, 1.75]) - camera.position)
        floor.fusion._crowd.bodies.append(Body(np.array([*crown, 1.0]), 2))
    for _ in range(12):
        floor.step(cut_at(floor, 0.8, [floor.view(name, [(0.4 * floor.stamp, 0, RED)]) for name in floor.room.cameras]))
    assert [person.id for person in floor.scene.people] == [floor.who(0.35, 0)]


@pytest.mark.parametrize("farther", [1.3, 1.6])
def test_someone_glimpsed_at_a_wrong_distance_keeps_their_id_when_other_views_show_them(floor_with, farther):
    """Until the door lets the others look in, one view shows only the upper body, which passes for someone far off."""
    floor = floor_with("south", "west", "north")
    for _ in range(30):
        views = [floor.view(name, [(0.5 * floor.stamp - 1.2, 0, RED)]) for name in floor.room.cameras]
        cut_at(floor, 1.75 - 1.75 / farther, views)
        floor.step([views[0], *(replace(view, mask=0 * view.mask) for view in views[1:])])
    assert ids([floor.scene]) == {1}
    assert ids(floor.play(2, lambda t: [(0.5 * t, 0, RED)])) == {1}
    assert floor.who(1, 0) == 1


def test_someone_who_stands_does_not_grow_into_a_screen_behind_them(floor_with):
    floor = floor_with()
    floor.play(2, lambda t: [(t - 2, 0, RED)])
    for step in range(60):  # what is left of a slide above the head grows, as if they did
        floor.step([floor.view(name, [(0, 0, RED, 1.75 + step / 100)]) for name in floor.room.cameras])
        assert floor.who(0, 0) == 1
