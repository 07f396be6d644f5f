"""What every command does with its inputs and outputs, mostly tried through `distance`."""

import json
import os
import pty
import shlex
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from conftest import contents, floor_depth

PLAIN = ("--format", "npy", "--no-preview")


def write_mask(file, width=8, height=3):
    """A mask whose distance at column x is x, so that an output shows which input it came from."""
    file.parent.mkdir(parents=True, exist_ok=True)
    mask = np.full((height, width), 255, np.uint8)
    mask[:, 0] = 0
    file.write_bytes(cv2.imencode(".bmp" if file.suffix == ".bmp" else ".png", mask)[1].tobytes())
    return file


def names(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())


def widths(folder):
    found = {}
    for name in names(folder):
        distance = np.load(folder / name)
        assert distance[0].tolist() == list(range(distance.shape[1]))
        found[name.removesuffix(".distance.npy")] = distance.shape[1]
    return found


@pytest.fixture
def folder(tmp_path):
    for i in range(7):
        write_mask(tmp_path / "in" / f"{i}.png", width=5 + i)
    return tmp_path / "in"


def test_mixed_sizes_and_a_summary_that_names_the_device(ocellus, folder, out):
    (device,) = (d for d in json.loads(ocellus("devices", "--json").stdout) if d["selected"])
    summary = ocellus("distance", folder, "-o", out, *PLAIN).stdout
    assert widths(out) == {str(i): 5 + i for i in range(7)}
    assert summary.count("\n") == 1 and "7 done" in summary and device["name"] in summary
    assert ocellus("distance", folder, "-o", out, "--quiet").text == ""
    assert "0.preview.jpg" in names(out)


def test_several_queues_share_a_folder_and_an_input_too_large_fails_alone(ocellus, folder, out):
    write_mask(folder / "3a.png", width=9000, height=9000)
    like_a_small_gpu = {"OCELLUS_DEVICE": "pocl", "OCELLUS_TUNING": "gpu", "POCL_MEMORY_LIMIT": 1}
    arguments = ("distance", folder, "-o", out, *PLAIN, "--threads", "6")
    finished = ocellus(*arguments, status=1, env=like_a_small_gpu)
    assert finished.stderr.count("3a.png: out of device memory") == 1
    assert widths(out) == {str(i): 5 + i for i in range(7)}


def test_a_bad_file_is_named_and_the_rest_go_on(ocellus, folder, out):
    (folder / "1.png").write_text("not a picture")
    (folder / "2.png").write_bytes(b"")
    (folder / "3.png").unlink()
    (folder / "3.png").symlink_to("nowhere")
    done = ocellus("distance", folder, folder / "absent.png", "-o", out, *PLAIN, status=1)
    for cause in ("1.png: is damaged", "2.png: is empty", "3.png: cannot be read", "absent.png"):
        assert cause in done.stderr
    assert "4 done, 4 failed" in done.stdout
    assert sorted(widths(out)) == ["0", "4", "5", "6"]


def test_stray_files_are_passed_over_and_odd_names_are_not(ocellus, tmp_path, out):
    folder = tmp_path / "图片 2"
    wanted = {"a b, é": ".PNG", "-x.v2": ".Png", "100%": ".bmp"}
    for stem, extension in wanted.items():
        write_mask(folder / (stem + extension))
    for stray in (".DS_Store", "._a.png", "Thumbs.db", "notes.txt", "__MACOSX/a.png", ".git/a.png"):
        (folder / stray).parent.mkdir(exist_ok=True)
        (folder / stray).write_text("litter")
    ocellus("distance", folder, "-r", "-o", out, *PLAIN)
    assert set(widths(out)) == set(wanted)


@pytest.mark.parametrize("place", [".", "results"])
def test_earlier_outputs_are_no_inputs(ocellus, folder, place):
    ocellus("superpixels", folder, "-r", "-o", folder / place)
    ocellus("distance", folder, "-r", "-o", folder / place, "--nearest")
    before = contents(folder)
    assert "7 done" in ocellus("distance", folder, "-r", "-o", folder / place).stdout
    assert contents(folder) == before
    assert "7 done" in ocellus("distance", folder, "-r", "-o", folder.parent / "other").stdout


def test_a_users_file_with_the_name_of_an_output_is_an_input(ocellus, folder, out):
    write_mask(folder / "0.mask.png")
    write_mask(folder / "panorama.png")
    assert "9 done" in ocellus("distance", folder, "-o", out).stdout


def test_recursion_mirrors_the_tree(ocellus, tmp_path, out):
    folder = tmp_path / "in"
    write_mask(folder / "x/a.png", 4)
    write_mask(folder / "x/y/a.png", 5)
    (folder / "x/y/loop").symlink_to(folder)
    assert "-r looks in subfolders" in ocellus("distance", folder, "-o", out, status=2).stderr
    ocellus("distance", folder, "-r", "-o", out, *PLAIN)
    assert widths(out) == {"x/a": 4, "x/y/a": 5}


def test_outputs_never_replace_one_another(ocellus, tmp_path, out):
    files = ["p/a.png", "p/a.bmp", "p/a.png.bmp", "p/b.png", "q/b.png", "q/c.png"]
    for width, name in enumerate(files, 3):
        write_mask(tmp_path / name, width)
    inputs = (tmp_path / "p", tmp_path / "q", tmp_path / "q/../q/c.png")
    for shard in ("0/2", "1/2"):
        ocellus("distance", *inputs, "-o", out, "--shard", shard, *PLAIN)
    assert widths(out) == {
        "a.png": 3,
        "a.bmp": 4,
        "a.png.bmp": 5,
        "p/b.png": 6,
        "q/b.png": 7,
        "c": 8,
    }


def test_outputs_never_replace_an_input(ocellus, tmp_path):
    picture, other = write_mask(tmp_path / "a.png"), write_mask(tmp_path / "a.labels.png")
    before = other.read_bytes()
    for arguments in ((picture, other, "--shard", "0/2"), (picture, "--mask", other)):
        done = ocellus("superpixels", *arguments, "-o", tmp_path, status=1)
        assert "a.labels.png: is an input" in done.stderr
    assert other.read_bytes() == before
    assert names(tmp_path) == ["a.labels.png", "a.png"]


def test_skip_existing_redoes_only_what_lacks_an_output(ocellus, folder, out):
    ocellus("distance", folder, "-o", out)
    whole = contents(out)
    (out / "1.distance.tiff").unlink()
    (out / "2.preview.jpg").unlink()
    (out / "3.distance.tiff").write_text("left alone")
    assert "2 done, 5 skipped" in ocellus("distance", folder, "-o", out, "--skip-existing").stdout
    assert contents(out) == {**whole, "3.distance.tiff": b"left alone"}


def test_shards_under_gnu_parallel_add_up_to_one_run(ocellus, folder, out, tmp_path):
    if not shutil.which("parallel"):
        pytest.skip("GNU parallel is not installed")
    ocellus("distance", folder, "-o", tmp_path / "whole")
    command = shlex.join(ocellus.command("distance", folder, "-o", out)) + " --shard {}/3"
    shards = subprocess.run(
        ["parallel", "--keep-order", command, ":::", "0", "1", "2"], capture_output=True, check=True
    )
    assert [line.split()[1] for line in shards.stdout.splitlines()] == [b"3", b"2", b"2"]
    assert contents(out) == contents(tmp_path / "whole")
    assert "0 done" in ocellus("distance", folder, "-o", out, "--shard", "8/9").stdout


def test_shards_and_resumed_runs_agree_on_the_free_space_preset(ocellus, samples, out):
    cv2.imwrite(str(samples / "depth/b.png"), floor_depth(1.6, 0.05))
    (samples / "depth/0.png").write_text("no picture")
    arguments = ("freespace", "--camera", "camera.yaml", "-o")
    assert "--preset road" in ocellus(*arguments, "alone", "depth/b.png", cwd=samples).stderr
    ocellus(*arguments, "whole", "depth", cwd=samples, status=1)
    whole = contents(samples / "whole")
    assert json.loads(whole["b.json"])["preset"] == "indoor"
    for shard in range(3):
        ocellus(*arguments, out, "depth", "--shard", f"{shard}/3", cwd=samples, status=None)
    assert contents(out) == whole
    (out / "b.json").unlink()
    ocellus(*arguments, out, "depth", "--skip-existing", cwd=samples, status=1)
    assert contents(out) == whole


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["distance", "--shard", "3/3"], "less than N"),
        (["distance", "--shard", "1"], "I/N"),
        (["distance", "--format", "gif"], "tiff|npy"),
        (["distance", "--no-such-option"], "--no-such-option"),
        (["superpixels", "--count", "many"], "--count: 'many' is not a whole number"),
        (["superpixels", "--count", "1e30"], "out of range"),
        (["superpixels", "--compactness", "nan"], "not a number"),
        (["superpixels", "--size", "0"], "--size: must be from 4"),
        (["superpixels", "--mask", "absent"], "--mask: absent: no such file"),
        (["seams", "--shard", "0/2"], "joined"),
        (["seams", "--skip-existing"], "joined"),
        (["superpixel"], "not a command"),
    ],
)
def test_bad_usage_is_status_2_and_writes_nothing(ocellus, folder, out, arguments, cause):
    assert cause in ocellus(*arguments, folder, "-o", out, status=2).stderr
    assert not out.exists()


def test_no_device_is_status_3_and_help_still_works(ocellus, folder, out, tmp_path):
    listed = ocellus("distance", folder, "-o", out, "--device", "no such thing", status=3).stderr
    assert json.loads(ocellus("devices", "--json").stdout)[0]["name"] in listed
    (tmp_path / "vendors").mkdir()
    nothing = {"OCL_ICD_VENDORS": tmp_path / "vendors", "OCL_ICD_FILENAMES": "none.so"}
    assert "pocl" in ocellus("distance", folder, "-o", out, env=nothing, status=3).stderr.lower()
    assert not out.exists()
    assert "superpixels" in ocellus("--help", env=nothing).stdout
    assert "NAME.distance.tiff" in ocellus("distance", "--help", env=nothing).stdout
    ocellus("devices", "--device", "0", env={"OCELLUS_DEVICE": "no such thing"})


def test_only_a_cold_run_compiles_and_says_so(ocellus, tmp_path, out):
    cache = {"OCELLUS_CACHE_DIR": tmp_path / "cache"}
    cold = ocellus("distance", write_mask(tmp_path / "a.png"), "-o", out, env=cache)
    assert cold.stderr.count("compiling") == 1
    larger = write_mask(tmp_path / "b.png", 300, 200)
    warm = ocellus("distance", larger, "-o", out, "--profile", env=cache)
    assert warm.stderr == ""
    assert "reading and writing" in warm.stdout and "\n  " in warm.stdout


def test_the_progress_bar_shows_on_a_terminal_only(ocellus, folder, out):
    screen, terminal = pty.openpty()
    subprocess.run(ocellus.command("distance", folder, "-o", out), stderr=terminal, check=True)
    os.close(terminal)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    assert "7/7" in shown and "/s" in shown and "left" in shown
    assert ocellus("distance", folder, "-o", out).stderr == ""


def write_video(file, frames):
    video = cv2.VideoWriter(str(file), cv2.VideoWriter_fourcc(*"MJPG"), 10, (64, 48))
    for frame in range(frames):
        noise = np.random.default_rng(frame).integers(0, 9, (48, 64, 3))
        video.write((noise + 5 * frame).astype(np.uint8))
    video.release()


def test_a_video_is_taken_frame_by_frame(ocellus, tmp_path, out):
    write_video(tmp_path / "clip.avi", 12)
    arguments = ("superpixels", tmp_path, "-o", out, "--no-preview", "--skip-existing")
    assert "12 done" in ocellus(*arguments).stdout
    for frame in range(12):
        table = np.genfromtxt(out / f"clip_{frame:06}.superpixels.csv", delimiter=",", names=True)
        assert table["green"].mean() == pytest.approx(4 + 5 * frame, abs=2.4)
    (out / "clip_000007.labels.png").unlink()
    assert "1 done, 11 skipped" in ocellus(*arguments).stdout


def test_a_broken_video_is_reported(ocellus, tmp_path, out):
    write_video(tmp_path / "cut.avi", 40)
    whole = (tmp_path / "cut.avi").read_bytes()
    (tmp_path / "cut.avi").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.mp4").write_text("no video")
    done = ocellus("superpixels", tmp_path, "-o", out, "--no-preview", status=1)
    assert "cut.avi: seems truncated" in done.stderr and "text.mp4: is damaged" in done.stderr


def masked_width(out, name):
    labels = cv2.imread(str(out / f"{name}.labels.png"), cv2.IMREAD_UNCHANGED)
    return int((labels[0] != 65535).sum())


def write_companion(file, width):
    file.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(file), np.tile((np.arange(20) < width).astype(np.uint8) * 255, (8, 1)))


@pytest.mark.parametrize(
    "pictures, companions",
    [
        (["a.png", "ab.png"], ["a.png", "ab.bmp"]),
        (["x_1_leftImg8bit.png", "x_2_leftImg8bit.png"], ["x_1_mask.png", "x_2_MASK.png"]),
        (["rgb_01.png", "frame-2.color.png"], ["mask_01.png", "frame-2.mask.png"]),
        (["a_left.png", "a_right.png"], ["a_left_mask.png", "a_right_mask.png"]),
        (["u/0.png", "v/0.png"], ["u/0.png", "v/0.png"]),
        (
            ["1305031102.175304.png", "1305031102.211214.png"],
            ["1305031102.160407.png", "1305031102.226738.png"],
        ),
    ],
)
def test_companions_pair_by_name_or_time(ocellus, tmp_path, out, pictures, companions):
    for width, (picture, companion) in enumerate(zip(pictures, companions, strict=True), 10):
        write_mask(tmp_path / "in" / picture, 20, 8)
        write_companion(tmp_path / "masks" / companion, width)
    ocellus("superpixels", tmp_path / "in", "-r", "--mask", tmp_path / "masks", "-o", out)
    assert [masked_width(out, name.removesuffix(".png")) for name in pictures] == [10, 11]


def test_another_sequence_does_not_fill_a_gap_in_a_mirrored_tree(ocellus, tmp_path, out):
    for name in ("u/0", "u/1", "u/7.50", "v/1"):
        write_mask(tmp_path / f"in/{name}.png", 20, 8)
    for name, width in {"u/0": 10, "u/7.52": 11, "v/1": 12, "v/7.50": 13, "v/7.51": 14}.items():
        write_companion(tmp_path / f"masks/{name}.png", width)
    arguments = (tmp_path / "in", "-r", "--mask", tmp_path / "masks", "-o", out)
    done = ocellus("superpixels", *arguments, status=1)
    assert "u/1.png: --mask:" in done.stderr and "3 done, 1 failed" in done.stdout
    assert [masked_width(out, name) for name in ("u/0", "u/7.50", "v/1")] == [10, 11, 12]


def test_companions_may_lie_among_the_inputs(ocellus, tmp_path, out):
    folder = tmp_path / "in"
    for stem in ("a", "b", "c"):
        write_mask(folder / f"{stem}_color.png", 20, 8)
    for name in ("a_mask.png", "b_mask.png", "b_mask.bmp"):
        write_companion(folder / name, 12)
    done = ocellus("superpixels", folder, "--mask", folder, "-o", out, status=1)
    assert "1 done, 2 failed" in done.stdout and masked_width(out, "a_color") == 12
    assert "b_color.png: --mask: both" in done.stderr
    assert "c_color.png: --mask:" in done.stderr and "has no file" in done.stderr


def test_a_companion_tree_within_the_input_folder_holds_no_inputs(ocellus, tmp_path, out):
    write_mask(tmp_path / "in/rgb/day/a.png", 20, 8)
    write_companion(tmp_path / "in/masks/day/a.png", 12)
    done = ocellus("superpixels", tmp_path / "in", "-r", "--mask", tmp_path / "in/masks", "-o", out)
    assert "1 done in" in done.stdout and masked_width(out, "rgb/day/a") == 12
