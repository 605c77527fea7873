"""The files in config/."""

from xml.etree import ElementTree

import pytest
import yaml
from ament_index_python import get_package_share_path
from rig.footage import simulation

from sifttrack_ros.rviz_config import write_rviz_config

CONFIG = get_package_share_path("sifttrack_ros") / "config"


def test_rviz_has_stock_displays_only_and_follows_the_namespace():
    path = write_rviz_config(CONFIG / "room.rviz", simulation().room, "floor", {"cam1": "cam1/overlay"})
    manager = yaml.safe_load(path.read_text())["Visualization Manager"]
    assert all(each["Class"].startswith("rviz_default_plugins/") for each in manager["Displays"])
    topics = {each["Topic"]["Value"] for each in manager["Displays"] if "Topic" in each}
    assert topics == {"camera_markers", "markers", "zone_markers", "cam1/overlay"}
    assert manager["Global Options"]["Fixed Frame"] == "floor"


@pytest.mark.parametrize("name", ["fastdds.xml", "fastdds_nodes.xml"])
def test_the_transport_profiles_keep_udp_for_other_hosts(name):
    profile = ElementTree.parse(CONFIG / name)
    kinds = {each.findtext("{*}transport_id"): each.findtext("{*}type") for each in profile.iterfind(".//{*}type/..")}
    assert {kinds[each.text] for each in profile.iterfind(".//{*}userTransports/*")} == {"SHM", "UDPv4"}
