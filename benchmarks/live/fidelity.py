"""Whether the nodes track as the offline run does, also when they are killed, and what they send each other."""

import os
import signal
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np
from common import MEETING_ROOM, compile_kernels, first_stamp, processes
from launch.launch_context import LaunchContext
from rig.probe import Probe
from rig.programs import Program, launch
from rig.scoring import live_figures, offline_figures
from sifttrack_ros.msg import People, View
from tf2_msgs.msg import TFMessage

from sifttrack.io.convert import START, write_bag
from sifttrack.io.recording import open_recording
from sifttrack.room_file import load_room
from sifttrack.wire.basics import read_time
from sifttrack_ros.launching import transport

recording_argument = click.argument("recording", default=MEETING_ROOM, type=click.Path(exists=True, resolve_path=True))
rate_option = click.option("--rate", default=1.0, show_default=True, help="The replay's speed.")
SHOWN = ("IDF1", "MOTA", "switches", "within_300mm")
FATES = ("fused", "lost", "skipped", "out of step")


def _show(what, figures, more=""):
    click.echo(f"{what}: " + ", ".join(f"{name} {figures[name]}" for name in SHOWN if name in figures) + more)


def _replay(recording, rate, victim=None, at=0.0):
    """The figures of a replay, in which the process `victim` is killed `at` seconds into the recording."""
    with Probe() as probe, launch("replay", recording=recording, rate=rate) as replay:
        people = probe.collect(People, "/sifttrack/people")
        origin = first_stamp(replay)
        if victim:
            probe.wait(lambda: people and read_time(people[-1].header.stamp) > origin + at, "the moment")
            os.kill(replay.pid_of(victim), signal.SIGKILL)
        replay.wait(3600)
    return live_figures(recording, people, origin), len({person.id for each in people for person in each.people})


@click.command()
@recording_argument
@rate_option
def accuracy(recording, rate):
    """Score RECORDING (default: meeting_room) offline, replayed, and as a bag played into room.launch.py."""
    _show("offline", offline_figures(recording))
    compile_kernels()
    _show("replay.launch.py", _replay(recording, rate)[0])
    with tempfile.TemporaryDirectory() as folder:
        with open_recording(recording) as source:
            write_bag(source, Path(folder), None, lambda _: None)
        profiles = {"our profile": transport(LaunchContext(), pictures=True), "its default": {}}
        for profile, environment in profiles.items():
            figures, more = _play_bag(recording, folder, rate, environment)
            _show(f"room.launch.py and ros2 bag play with {profile}", figures, more)


def _play_bag(recording, bag, rate, environment):
    room_file = Path(recording) / "room.yaml"
    with Probe() as probe, launch("room", room=room_file) as room:
        people, tf = probe.collect(People, "/sifttrack/people"), probe.collect(TFMessage, "/tf")
        room.said("]: ready", times=len(load_room(room_file).cameras) + 3)
        with Program("ros2", "bag", "play", bag, "--clock", "--rate", rate, "--delay", 2, **environment) as play:
            play.wait(3600)
        time.sleep(2)
    frames = sorted({each.child_frame_id for message in tf for each in message.transforms})
    counts = [f"{sum(int(values.get(name, 0)) for _, values in probe.statuses.values())} {name}" for name in FATES]
    return live_figures(recording, people, START), f"; pictures: {', '.join(counts)}; on tf: {', '.join(frames)}"


@click.command()
@recording_argument
@rate_option
@click.option("--at", default=8.0, show_default=True, help="Seconds into the recording.")
def faults(recording, rate, at):
    """Kill each camera node in turn during RECORDING (default: meeting_room)."""
    compile_kernels()
    with open_recording(recording) as source:
        victims = [None, *(f"camera_{name}" for name in source.room.cameras)]
    for victim in victims:
        figures, ids = _replay(recording, rate, victim, at)
        _show(f"{victim or 'nothing'} killed", figures, f", ids {ids}")


@click.command()
@recording_argument
@rate_option
@click.option("--at", default=4.0, show_default=True, help="Seconds into the recording.")
@click.option("--plain", is_flag=True, help="Listen with Fast DDS's defaults, instead of our nodes' profile.")
def restart(recording, rate, at, plain):
    """Kill fusion during RECORDING (default: meeting_room), and then press Ctrl-C."""
    compile_kernels()
    profile = {} if plain else transport(LaunchContext(), pictures=False)
    with patch.dict(os.environ, profile):
        listener = Probe()
    with listener as probe, launch("replay", recording=recording, rate=rate, loop="true") as replay:
        people = probe.collect(People, "/sifttrack/people")
        tf, origin = probe.collect(TFMessage, "/tf"), first_stamp(replay)
        probe.wait(lambda: tf and read_time(tf[-1].transforms[0].header.stamp) > origin + at, "the moment")
        os.kill(replay.pid_of("fusion"), signal.SIGKILL)
        replay.said("[INFO] [fusion-", times=2)
        restarted, scenes, transforms = time.monotonic(), len(people), len(tf)
        for what, condition in {
            "it is ready": lambda: replay.log.count("fusion]: ready") > 1,
            "it publishes": lambda: len(people) > scenes,
            "people are back on tf": lambda: len(tf) > transforms,
        }.items():
            probe.wait(condition, what)
            used = sum(processes(replay)["fusion"].cpu_times()[:2])
            click.echo(f"{time.monotonic() - restarted:.1f} s after fusion's restart {what} ({used:.1f} s of CPU)")
        family, interrupted = processes(replay), time.monotonic()
        replay.interrupt()
        replay.wait()
        click.echo(f"Ctrl-C: the launch and its {len(family)} processes end in {time.monotonic() - interrupted:.1f} s")


@click.command()
@recording_argument
def traffic(recording):
    """Each camera's views against its raw pictures, in bytes, for RECORDING (default: meeting_room)."""
    compile_kernels()
    sizes = defaultdict(list)

    def note(name, data):
        sizes[name].append(len(data))

    with open_recording(recording) as source, Probe() as probe:
        for name in source.room.cameras:
            probe.node.create_subscription(View, f"/sifttrack/{name}/view", partial(note, name), 100, raw=True)
        with launch("replay", recording=recording, rate=0) as replay:
            replay.wait(3600)
        for name, video in source.videos.items():
            shares = np.divide(sizes[name], 3 * np.prod(video.size))
            click.echo(
                f"{name}: {np.mean(sizes[name]) / 1000:.1f} kB a view, {shares.mean():.2%}; at most {shares.max():.2%}"
            )
