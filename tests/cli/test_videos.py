"""A video is truncated only if its container says so, whatever its header leads one to expect."""

import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="there is no ffmpeg")

SOURCE = "-f lavfi -i testsrc=size=64x48:rate=20:duration=2"
FEW_FRAMES = "-vf select='lt(n,5)+not(mod(n,13))' -vsync vfr"


def ffmpeg(folder, arguments):
    subprocess.run(["ffmpeg", "-v", "error", *arguments.split()], cwd=folder, check=True)


def run(ocellus, folder, status):
    options = ("--no-preview", "--iterations", 0)
    return ocellus("superpixels", folder, "-o", folder / "out", *options, status=status)


def test_whole_videos_with_fewer_frames_than_expected(ocellus, tmp_path):
    ffmpeg(tmp_path, f"{SOURCE} -c:v mpeg4 -g 100 .whole.mp4")
    ffmpeg(tmp_path, "-ss 1.6 -i .whole.mp4 -c copy cut.mp4")
    for name in ("rate-mkv.mkv", "rate-mp4.mp4", "rate-avi.avi"):
        ffmpeg(tmp_path, f"{SOURCE} {FEW_FRAMES} -c:v mpeg4 {name}")
    ffmpeg(tmp_path, "-t 0.4 -i .whole.mp4 -f lavfi -i sine=d=3 -c:v mpeg4 -c:a mp2 sound.mkv")
    assert "40 done" in run(ocellus, tmp_path, status=0).stdout


def test_truncated_videos(ocellus, tmp_path):
    names = ("a.mp4", "b.mkv", "c.avi")
    for name in names:
        ffmpeg(tmp_path, f"{SOURCE} -c:v mjpeg -movflags faststart {name}")
        whole = (tmp_path / name).read_bytes()
        (tmp_path / name).write_bytes(whole[: len(whole) // 2])
    messages = run(ocellus, tmp_path, status=1).stderr
    assert all(f"{name}: seems truncated" in messages for name in names), messages
