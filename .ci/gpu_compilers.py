"""Compiles programs with a vendor's GPU compiler, and judges each kernel's use of memory.

For .ci/steps/amd and .ci/steps/intel. The programs come on standard input, as the lines that
`ocellus-digests --rehearse` prints in the GPU shape. Nothing is run.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[1] / "cl"
ALLOWANCES = Path(__file__).with_name("gpu_scratch.txt")
MOST_LOCAL_BYTES = 32768


class CompilerError(Exception):
    pass


@dataclass(frozen=True, order=True)
class Program:
    path: str
    group_size: int
    defines: tuple[str, ...]

    def options(self, width: int, vendor: str) -> list[str]:
        """As src/runtime/build.cpp gives them."""
        return [
            *("-cl-std=CL1.2", "-Werror", f"-I{KERNELS}", f"-DGROUP_SIZE={self.group_size}"),
            f"-DSUB_GROUP_SIZE={width if self.group_size >= width else 0}",
            f"-D{vendor}_SUB_GROUPS",
            *("-DROUNDS_DIVISION=1", "-cl-fp32-correctly-rounded-divide-sqrt"),
            *self.defines,
        ]

    def write_source(self, folder: Path) -> Path:
        source = folder / "program.cl"
        source.write_text(f'#include "common/prelude.h"\n#include "{self.path}"\n')
        return source

    def neighbors_in_registers(self) -> int:
        found = re.search(r"-DCAPACITY=(\d+)", str(self))
        return int(found[1]) if found else 0

    def __str__(self) -> str:
        return " ".join([self.path, *self.defines])


@dataclass(frozen=True)
class Kernel:
    name: str
    width: int
    spilled_bytes: int  # for each work-item, as is the next
    scratch_bytes: int  # private arrays that stayed in memory
    local_bytes: int


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise CompilerError(f"status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def field(name: str, text: str, default: int | None = None) -> int:
    if found := re.search(rf"{re.escape(name)} *(\d+)", text):
        return int(found[1])
    if default is None:
        raise CompilerError(f"the compiler's output has no {name}")
    return default


def compile_for_amd(program: Program, target: str, folder: Path) -> list[Kernel]:
    width = 64 if target.startswith("gfx9") else 32
    assembly = run(
        *("clang-19", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-O3", "-S", "-o", "-"),
        f"--rocm-device-lib-path={os.environ['ROCM_BITCODE']}",
        "-D__OPENCL_VERSION__=120",
        *program.options(width, "AMD"),
        program.write_source(folder),
    )
    kernels = []
    for text in re.split(r"\n  - ", assembly.partition("amdhsa.kernels:")[2])[1:]:
        if name := re.search(r"\.symbol: +(\w+)", text):
            spilled = 4 * field("vgpr_spill_count:", text)
            scratch = field("private_segment_fixed_size:", text)
            # With no scratch at all, a spill went to other registers.
            spilled = min(spilled, scratch)
            local = field("group_segment_fixed_size:", text)
            kernels.append(Kernel(name[1], width, spilled, scratch - spilled, local))
    return kernels


def compile_at_width(program: Program, target: str, folder: Path, width: int) -> list[Kernel]:
    """Only the dumped assembly tells spills from arrays, and shows them at a required width."""
    dumps = folder / str(width)
    dumps.mkdir()
    run(
        *("env", "IGC_ShaderDumpEnable=1", f"IGC_DumpToCustomDir={dumps}"),
        *("ocloc", "compile", "--format", "zebin", "-device", target, "-out_dir", dumps),
        *("-file", program.write_source(folder)),
        *("-options", " ".join(program.options(width, "INTEL"))),
    )
    heads = {}  # a later attempt at a kernel replaces an earlier one
    for path in sorted(dumps.glob("*.asm"), key=lambda path: path.stat().st_mtime_ns):
        text = path.read_text()
        heads[text.split()[1], field("_simd", path.name)] = text
    (binary,) = dumps.glob("program*.bin")
    notes = binary.read_bytes().decode("latin-1").partition("\nkernels:")[2]
    kernels = []
    for text in re.split(r"\n  - name: +", re.split(r"\n\w", notes)[0])[1:]:
        name, lanes = text.split()[0], field("simd_size:", text)
        spilled = field("//.spill size", heads[name, lanes], 0) // lanes
        scratch = field("//.private memory size", heads[name, lanes], 0) // lanes
        kernels.append(Kernel(name, lanes, spilled, scratch, field("slm_size:", text, 0)))
    return kernels


def compile_for_intel(program: Program, target: str, folder: Path) -> list[Kernel]:
    """As the library does: in sub-groups of 16, or of 8 if a kernel spills."""
    kernels = compile_at_width(program, target, folder, 16)
    if any(kernel.spilled_bytes for kernel in kernels):
        return compile_at_width(program, target, folder, 8)
    return kernels


@dataclass(frozen=True)
class Vendor:
    compile: Callable[[Program, str, Path], list[Kernel]]
    targets: tuple[str, ...]
    most_neighbors_in_registers: int  # as in src/runtime/tuning.cpp


VENDORS = {
    "amd": Vendor(compile_for_amd, ("gfx90a", "gfx1030", "gfx1100"), 32),
    "intel": Vendor(compile_for_intel, ("tgllp", "dg2"), 16),
}


def read_programs(lines: Iterable[str]) -> list[Program]:
    of_the_device = re.compile(r"-cl-|-D(\w*SUB_GROUP|ROUNDS_DIVISION|PADDED_BARRIERS|LOSES_LANES)")
    programs = set()
    for line in lines:
        if found := re.match(r"program (\S+) .*-DGROUP_SIZE=(\d+)(.*)", line):
            # The order of the colours changes only an index.
            options = found[3].replace("PICTURE_RED=2", "PICTURE_RED=0").split()
            defines = tuple(option for option in options if not of_the_device.match(option))
            programs.add(Program(found[1], int(found[2]), defines))
    return sorted(programs)


def missing_from(programs: list[Program]) -> list[str]:
    """A .cl file is a program, or a part that another includes."""
    files = [path.relative_to(KERNELS).as_posix() for path in KERNELS.rglob("*.cl")]
    known = {program.path for program in programs}
    for path in KERNELS.rglob("*.*"):
        known.update(re.findall(r'^#include "(.*\.cl)"', path.read_text(), re.MULTILINE))
    # A GPU takes regions_by_rows.cl from the CPU shape, and only for a giant superpixel.
    not_for_operations_on_gpus = re.compile(r"^runtime/|(\b|_)cpu\b|regions_by_rows")
    return sorted(n for n in files if n not in known and not not_for_operations_on_gpus.search(n))


def read_allowances(vendor: str) -> dict[tuple[str, str], tuple[int, int]]:
    """The bytes spilled and the bytes of scratch, for a program's path and a kernel."""
    rows = (line.partition("#")[0].split() for line in ALLOWANCES.read_text().splitlines())
    return {
        (row[1], row[2]): (int(row[3]), int(row[4]))
        for row in rows
        if row and row[0] in (vendor, "both")
    }


def faults_of(kernel: Kernel, allowance: tuple[int, int]) -> list[str]:
    limits = (
        (kernel.spilled_bytes, allowance[0], "spilled"),
        (kernel.scratch_bytes, allowance[1], "of scratch"),
        (kernel.local_bytes, MOST_LOCAL_BYTES, "of local memory"),
    )
    return [f"{kernel.name} has {used} bytes {what}" for used, most, what in limits if used > most]


def check_target(vendor: str, target: str, programs: list[Program]) -> bool:
    allowances = read_allowances(vendor)

    def check(program: Program) -> tuple[list[Kernel], list[str]]:
        try:
            with tempfile.TemporaryDirectory() as folder:
                kernels = VENDORS[vendor].compile(program, target, Path(folder))
        except CompilerError as error:
            return [], [str(error)]
        faults = [] if kernels else ["no kernel was found"]
        for kernel in kernels:
            faults += faults_of(kernel, allowances.get((program.path, kernel.name), (0, 0)))
        return kernels, faults

    widths: Counter[int] = Counter()
    passed = True
    with ThreadPoolExecutor(int(run("nproc"))) as pool:
        for program, (kernels, faults) in zip(programs, pool.map(check, programs), strict=True):
            widths.update(kernel.width for kernel in kernels)
            for fault in faults:
                print(f"{target}: {program}: {fault}", flush=True)
                passed = False
    counts = ", ".join(f"{count} of width {width}" for width, count in sorted(widths.items()))
    print(f"{target}: {len(programs)} programs {'pass' if passed else 'FAIL'}; kernels: {counts}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vendor", choices=VENDORS)
    parser.add_argument("only", nargs="*", help="targets, and parts of programs' paths")
    arguments = parser.parse_args()
    vendor = VENDORS[arguments.vendor]
    targets = [target for target in vendor.targets if target in arguments.only] or vendor.targets
    parts = [word for word in arguments.only if word not in vendor.targets]

    programs = read_programs(sys.stdin)
    missing = [] if parts else missing_from(programs)
    for path in missing:
        print(f"nothing in tools/self_test builds {path}")
    programs = [
        program
        for program in programs
        if program.neighbors_in_registers() <= vendor.most_neighbors_in_registers
        and (not parts or any(part in program.path for part in parts))
    ]
    if not programs:
        parser.error("no program matches")
    verdicts = [check_target(arguments.vendor, target, programs) for target in targets]
    return 0 if all(verdicts) and not missing else 1


if __name__ == "__main__":
    sys.exit(main())
