"""What all commands share: help, devices, folders, shards and exit statuses."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import released_scenes as scenes
from released_files import picture, save

COMMON = """-h --help --device -o --output -r --recursive --no-preview --skip-existing --shard
    --threads --profile -q --quiet"""
SENSOR = "--camera --input --baseline --scale"
GEOMETRY = "--wrap --sphere --canvas --origin --method"
FLAGS = {
    "superpixels": f"""{SENSOR} --size --count --compactness --iterations --refine --mask --depth
        --depth-weight --normal-weight --skip-missing-depth --metric --update --sigmas --format
        --graph""",
    "planes": f"""{SENSOR} --depth --depth-noise --merge-tolerance --snap-tolerance --max-bend
        --min-share --smooth --format""",
    "freespace": f"""{SENSOR} --color --preset --camera-height --pitch --roll --method --max-range
        --half-width --cell-size --min-obstacle-height --clearance --sill-height --min-drop
        --cross-fall --min-hanging-area --max-gap --disparity-noise --depth-noise
        --min-camera-height --max-camera-height --max-pitch --max-roll --min-obstacle-pixels
        --plain-threshold --plain-share --poses --world-up""",
    "polylines": """--tolerance --min-length --min-contrast --edges --drawing --keep-gaps
        --min-segment --max-gap --max-gap-share --chains --edge-map""",
    "rectangles": "--camera --fov --crop --crop-size --max-count --min-side --min-confidence",
    "neighbors": """-k --radius --queries --max-distance --approximate --epsilon --max-neighbors
        --count-only""",
    "normals": "-k --radius --viewpoint",
    "distance": f"{GEOMETRY} --invert --signed --nearest --squared --spacing --format",
    "seams": f"{GEOMETRY} --offsets --feather --blend --levels",
}


def words(text):
    return set(re.findall(r"[\w-]+", text))


def distances_in(folder):
    return {file.relative_to(folder).as_posix() for file in Path(folder).rglob("*.distance.tiff")}


@pytest.mark.parametrize("command", FLAGS)
def test_help_names_every_flag(run, command):
    assert words(f"{COMMON} {FLAGS[command]}") <= words(run(f"{command} --help").stdout)


def test_the_ways_to_ask_for_help(run):
    for line in ("--help", "-h", "help"):
        assert {*FLAGS, "devices"} <= words(run(line).stdout)
    for line in ("help devices", "devices -h"):
        assert {"--json", "--check", "--device"} <= words(run(line).stdout)
    assert re.match(r"ocellus \d+\.\d+", run("--version").stdout)


def test_devices(run):
    listed = json.loads(run("devices --json").stdout)
    for index, device in enumerate(listed):
        assert device["index"] == index and device["type"] in ("gpu", "cpu", "other")
        assert all(isinstance(device[key], str) for key in ("name", "platform", "vendor", "driver"))
        assert device["compute_units"] > 0 and device["memory_bytes"] > 0
    (chosen,) = (device for device in listed if device["selected"])

    # The flag overrides the variable, and may come before the command.
    for line in (f"devices --device {chosen['index']}", f"--device '{chosen['name']}' devices"):
        assert chosen["name"] in run(line, OCELLUS_DEVICE="no such device").stdout


def test_status_3_without_a_device(run):
    save("a.png", scenes.one_site())
    assert run("distance a.png -o out --device 'no such device'", status=3).stderr
    run("devices", status=3, OCELLUS_DEVICE="no such device")
    # A whole check would compile every family. Status 3, not 2, shows that the flag is known.
    run("devices --check --device 'no such device'", status=3)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "no-such-command",
        "distance a.png",
        "distance -o out",
        "distance a.png -o out --no-such-flag",
        "distance a.png -o out --format no-such-format",
        "distance a.png -o out --shard 2/2",
        "distance a.png -o out --threads many",
        "distance a.png -o out --wrap --sphere",
        "superpixels a.png -o out --size -1",
        "superpixels a.png -o out --size 8 --count 9",
        "neighbors a.npy -o out",
    ],
)
def test_status_2_for_bad_usage(run, line):
    save("a.png", scenes.one_site())
    save("a.npy", scenes.cloud())
    assert run(line, status=2).stderr


def test_status_1_names_the_bad_input_and_does_the_rest(run):
    save("in/good.png", scenes.one_site())
    save("in/broken.png", "not a picture")
    assert "broken.png" in run("distance in -o out", status=1).stderr
    assert distances_in("out") == {"good.distance.tiff"}


def test_folders_and_the_names_of_outputs(run):
    for name in ("a.png", "b.png", "b.pgm", "deep/c.png", ".hidden.png"):
        save(f"in/{name}", scenes.one_site())
    save("in/notes.txt", "not an input")
    top = {"a.distance.tiff", "b.png.distance.tiff", "b.pgm.distance.tiff"}

    assert run("distance in --output flat --threads 1 --profile").stdout
    assert distances_in("flat") == top
    assert picture("flat/a.preview.jpg").ndim == 3

    for folder, flags in (("short", "-r -q"), ("long", "--recursive --quiet --threads=2")):
        assert run(f"distance in -o {folder} --no-preview {flags}").stdout == ""
        assert distances_in(folder) == top | {"deep/c.distance.tiff"}
        assert not list(Path(folder).rglob("*.preview.jpg"))


def test_a_shard_takes_every_nth_input(run):
    for name in "abcd":
        save(f"in/{name}.png", scenes.one_site())
    run("distance in -o out --shard 1/2")
    assert distances_in("out") == {"b.distance.tiff", "d.distance.tiff"}


def test_each_picture_format_is_read(outputs):
    formats = ("png", "tif", "bmp", "pgm", "webp", "npy")
    for extension in formats:
        save(f"in/{extension}.{extension}", scenes.one_site())
    save("in/pfm.pfm", scenes.one_site().astype(np.float32) / 255)
    save("in/jpg.jpg", np.zeros((8, 16), np.uint8))
    out = outputs("distance in")
    for name in (*formats, "pfm"):
        assert np.allclose(picture(out / f"{name}.distance.tiff"), scenes.site_distances()), name
    assert not picture(out / "jpg.distance.tiff").any()
