#!/usr/bin/env python3
"""Times a command on a folder of JPEGs, beside the least that its parts could take.

The floor is the decoding and encoding shared over all cores, and the device's time: the longer of
the two on a GPU, their sum on a CPU. Both come from --profile with one thread, where nothing
overlaps. Peak memory is given for the whole folder and for a tenth of it.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path


def run(command: list[str]) -> tuple[str, float, float]:
    """Returns the command's output, its seconds and its peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return output, time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds_each(profile: str, stage: str) -> float:
    """The last column of a row of --profile."""
    (row,) = (line for line in profile.splitlines() if line.startswith(stage))
    return float(row.split()[-1]) / 1000


def main() -> None:
    """Measures and prints."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a JPEG, which is used for every file")
    parser.add_argument("--program", default="build/bin/ocellus")
    parser.add_argument("--command", default="superpixels")
    parser.add_argument("--files", type=int, default=500)
    arguments = parser.parse_args()
    listed = json.loads(run([arguments.program, "devices", "--json"])[0])
    (device,) = (entry for entry in listed if entry["selected"])

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "in")
        folder.mkdir()
        for i in range(arguments.files):
            (folder / f"{i}.jpg").symlink_to(arguments.picture.resolve())
        command = [arguments.program, arguments.command, str(folder), "--no-preview", "--quiet"]
        command += ["-o", str(Path(scratch, "out"))]
        run([*command, "--shard", f"0/{arguments.files}"])  # compiles
        profile = run([*command, "--shard", "0/5", "--threads", "1", "--profile"])[0]
        tenth_megabytes = run([*command, "--shard", "0/10"])[2]
        _, seconds, megabytes = run(command)

    cores = len(os.sched_getaffinity(0))
    on_host = seconds_each(profile, "reading and writing") * arguments.files / cores
    on_device = seconds_each(profile, "device") * arguments.files
    floor = on_host + on_device if device["type"] == "cpu" else max(on_host, on_device)
    print(f"{arguments.command}, {arguments.files} files, {cores} cores, {device['name']}")
    print(f"decoding and encoding {on_host:.2f} s, device {on_device:.2f} s, floor {floor:.2f} s")
    print(f"the run {seconds:.2f} s: {seconds / floor:.2f} times the floor")
    print(f"peak memory {megabytes:.0f} MB, and {tenth_megabytes:.0f} MB for a tenth of the files")


if __name__ == "__main__":
    main()
