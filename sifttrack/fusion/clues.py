"""What speaks for a body besides the foreground: its meshes, the initializer's seeds and a detector's boxes."""

import math
from collections.abc import Sequence

import numpy as np

from sifttrack.fusion.body import Body
from sifttrack.fusion.boxes import placed_boxes
from sifttrack.fusion.canvas import Canvas
from sifttrack.fusion.survey import VISIBLE
from sifttrack.geometry.boxes import overlaps
from sifttrack.geometry.calibration import Calibration
from sifttrack.geometry.figure import CHEST
from sifttrack.records import Mesh, Seed, View

FIRM, FEWEST_NODES = 0.5, 4  # a mesh's support
IN_PLAIN_VIEW = 0.5  # elsewhere a mesh may be riding on whoever is in front
HOLD_TIME = 0.3  # seconds for which one sight of a mesh keeps its person
FLOW_NOISE = 0.5  # m/s
SEED_REACH = 0.4  # metres
SAME_BOX = 0.5
STEP = 0.01  # metres


def hold_by_meshes(lost: Sequence[Body], canvas: Canvas, views: Sequence[View]) -> None:
    """Keep people whom the foreground has lost for as long as a mesh follows them, and move them with it."""
    by_id = {body.id: body for body in lost if body.id}
    for view in views if by_id else ():
        number = canvas.numbers[view.camera]
        for mesh in view.meshes if number in canvas.full else ():
            body = by_id.get(mesh.id)
            firm = mesh.lies_on == mesh.id and mesh.support > FIRM and len(mesh.points) >= FEWEST_NODES
            if body and firm and (view.relearning or body.figures[number, VISIBLE] > IN_PLAIN_VIEW):
                body.held_for = HOLD_TIME
                _follow(body, mesh, canvas.full[number])


def _follow(body: Body, mesh: Mesh, calibration: Calibration) -> None:
    """Take the mesh's motion across the picture as a weak measurement of the velocity."""
    chest = np.array([*body.floor, CHEST * body.height])
    pixels, _ = calibration.project([chest, *(chest + STEP * np.eye(3)[:2])])
    across = (pixels[1:, 0] - pixels[0, 0]) / STEP  # pixels per metre along x and y
    scale = float(np.linalg.norm(across))
    body.measure_speed(across / scale, float(mesh.velocity[0]) / scale, FLOW_NOISE)


def vouch(on_trial: Sequence[Body], canvas: Canvas, views: Sequence[View], seeds: Sequence[Seed]) -> None:
    """Mark the bodies that a seed or a detector takes for people, so that they need not move to prove it."""
    for body in on_trial:
        body.vouched |= any(math.dist(seed.position[:2], body.floor) < SEED_REACH for seed in seeds)
    for view in views if on_trial else ():
        if view.detections and (calibration := canvas.full.get(canvas.numbers[view.camera])):
            boxes, _ = placed_boxes(on_trial, calibration)
            matches = overlaps(boxes, np.array([each.box for each in view.detections])).max(axis=1)
            for body, match in zip(on_trial, matches.tolist(), strict=True):
                body.detected |= match > SAME_BOX
