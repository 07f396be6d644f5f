"""Arrays, errors, threads and processes."""

import inspect
import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
import typing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ocellus
from ocellus import _options

CAMERA = ocellus.Intrinsics(50, 50, 20, 15)


def picture(seed=0, shape=(48, 64, 3)):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def labels_of(seed):
    return ocellus.superpixels(picture(seed)).labels


@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[3:40, 5:50],
        lambda a: a[::-1, ::2, ::-1],
        lambda a: a.transpose(1, 0, 2),
        lambda a: a[..., 1],
        lambda a: np.broadcast_to(a[:1], a.shape),
        lambda a: (a * np.uint16(256)).astype(">u2"),
    ],
)
def test_strided_arrays_equal_their_copies(view):
    strided = view(picture())
    packed = np.array(strided.tolist(), strided.dtype.type)
    np.testing.assert_array_equal(
        ocellus.superpixels(strided).regions, ocellus.superpixels(packed).regions
    )


def test_empty_input_gives_empty_results():
    assert ocellus.superpixels(np.zeros((0, 5, 3), np.uint8)).count == 0
    assert ocellus.distance_transform_edt(np.zeros((0, 5))).shape == (0, 5)
    assert ocellus.segments(np.zeros((9, 9), np.uint8)).shape == (0, 5)
    assert ocellus.Octree(np.zeros((0, 3))).k_nearest(np.zeros((2, 3)))[1].tolist() == [[-1], [-1]]


def test_stages_chain_without_leaving_the_device(monkeypatch):
    def chain(depth):
        points = ocellus.depth_to_points(depth, CAMERA)
        return ocellus.Octree(points).k_nearest(points, 2)[1]

    depth = picture(shape=(30, 40)).astype(np.uint16) + 1000
    expected = chain(depth)
    with monkeypatch.context() as patch:
        patch.delattr(ocellus.DeviceArray, "numpy")
        indices = chain(ocellus.to_device(depth))
    assert (indices.shape, indices.dtype) == ((30, 40, 2), np.int32)
    np.testing.assert_array_equal(np.asarray(indices), expected)


def test_contexts_are_chosen_and_kept_apart():
    outer = ocellus.to_device(picture())
    with ocellus.Context(outer.context.device.index) as context:
        assert context.device in ocellus.devices() and ocellus.current_context() is context
        mask = ocellus.to_device(np.ones((48, 64), bool))
        with pytest.raises(ValueError, match="one Context"):
            ocellus.superpixels(outer, mask=mask)
    assert ocellus.current_context() is outer.context
    del context
    assert mask.numpy().all()
    with pytest.raises(RuntimeError, match="no such thing") as refusal:
        ocellus.Context("no such thing")
    assert vars(refusal.value) == {"status": 0}


@pytest.mark.parametrize(
    "call, error, cause",
    [
        (lambda: ocellus.superpixels(picture(), size=1), ValueError, "size"),
        (lambda: ocellus.superpixels(picture(), size="big"), ValueError, "size cannot be 'big'"),
        (lambda: ocellus.superpixels(picture(), metric="rgb"), ValueError, "one of lab, nasp"),
        (lambda: ocellus.superpixels(picture(), sise=8), TypeError, "sise"),
        (lambda: ocellus.superpixels(picture().astype(complex)), ValueError, "complex"),
        (lambda: ocellus.superpixels(picture(shape=(4, 4, 2))), ValueError, "shape"),
        (lambda: ocellus.superpixels(picture(), mask=np.ones((2, 2))), ValueError, "mask"),
        (lambda: ocellus.depth_to_points(np.ones((2, 2)), (1, 1, 0, 0)), ValueError, "Intrinsics"),
        (lambda: ocellus.Octree(np.ones((2, 5))), ValueError, "shape"),
        (lambda: ocellus.Octree(np.ones((2, 3))).k_nearest(np.ones(3), -1), ValueError, "k"),
    ],
)
def test_errors_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_threads_give_the_serial_results():
    with ThreadPoolExecutor(8) as pool:
        np.testing.assert_array_equal(
            list(pool.map(labels_of, range(16))), list(map(labels_of, range(16)))
        )


def test_the_gil_is_released():
    image = ocellus.to_device(picture(shape=(256, 256, 3)))
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The other thread now runs only if this one lets go of the GIL.
    try:
        go.set()
        assert any(ocellus.superpixels(image) and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


#: On a small CPU, one round of `endless` would take minutes.
LONG_CALL = """if True:
    import os, signal, threading, time, numpy as np, ocellus
    points = np.random.default_rng(0).random((2_000_000, 3), np.float32)
    tree = ocellus.Octree(points)
    tree.radius_search(points[:9], 0.9, max_neighbors=1)
    def endless():
        while True:
            tree.radius_search(points, 0.9, max_neighbors=1)
"""


def run_after_long_call(script):
    command = [sys.executable, "-c", LONG_CALL + script]
    done = subprocess.run(command, capture_output=True, timeout=90)
    return done.returncode, done.stdout.split(), done.stderr


def test_ctrl_c_ends_a_long_call_and_the_context_goes_on():
    assert run_after_long_call("""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        endless()
    except KeyboardInterrupt:
        print(tree.radius_search(points[5:6], 0.9, max_neighbors=1).indices[0])
    """) == (0, [b"5"], b"")


def test_python_exits_while_daemon_threads_are_in_calls():
    assert run_after_long_call("""
    def many():
        while True:
            ocellus.to_device([1]).numpy()
    for work in (endless, endless, many):
        threading.Thread(target=work, daemon=True).start()
    time.sleep(0.3)
    """) == (0, [], b"")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_process_gets_an_error_and_not_a_hang():
    labels_of(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        with pytest.raises(RuntimeError, match="forked after OpenCL"):
            pool.apply_async(labels_of, [0]).get(timeout=60)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_before_the_first_call_works_and_one_after_it_can_exit():
    script = """if True:
        import os, sys, ocellus
        if os.fork() == 0:
            sys.exit(int(ocellus.distance_transform_edt([0, 1, 1])[2]))
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
        kept = ocellus.distance_transform(ocellus.to_device([[0, 1]]))
        if os.fork() == 0:
            del kept
            sys.exit(3)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", script]
    done = subprocess.run(command, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.split(), done.stderr) == (0, [b"2", b"3"], b"")


def test_a_spawned_process_sees_the_same_devices():
    here = ocellus.devices()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [device.name for device in pool.apply(ocellus.devices)] == [d.name for d in here]


def test_dask_workers_give_the_result_of_one_process():
    dask = pytest.importorskip("dask")
    pictures = [picture(seed) for seed in range(6)]
    tasks = [dask.delayed(ocellus.superpixels)(image, size=8) for image in pictures]
    alone = [ocellus.superpixels(image, size=8).labels for image in pictures]
    shared = dask.compute(*tasks, scheduler="processes", num_workers=2, chunksize=1)
    np.testing.assert_array_equal([result.labels for result in shared], alone)


@pytest.mark.parametrize(
    "function, options, arguments",
    [
        (ocellus.superpixels, _options.SuperpixelOptions, [picture()]),
        (ocellus.planes, None, [picture(), np.ones((48, 64)), CAMERA]),
        (ocellus.filter_depth, None, [picture(), np.ones((48, 64)), CAMERA]),
        (ocellus.free_space, None, [np.ones((48, 64)), CAMERA]),
        (ocellus.segments, None, [picture()]),
        (ocellus.rectangles, None, [picture()]),
        (ocellus.distance_transform, _options.DistanceOptions, [np.ones((4, 4))]),
        (ocellus.Blender, None, [[picture(shape=(4, 4, 4))]]),
    ],
)
def test_every_option_in_the_type_hints_exists(function, options, arguments):
    if options is None:  # a function with overloads does not show its hints at run time
        hint = inspect.signature(function).parameters["options"].annotation
        options = getattr(sys.modules[function.__module__], hint.removeprefix("Unpack[")[:-1])
    names = set(typing.get_type_hints(options)) - {"keep_gaps"}  # which only drawings have
    assert function(*arguments, **dict.fromkeys(names)) is not None


def test_everything_public_is_documented():
    for module in (ocellus, ocellus.io):
        for name in module.__all__:
            item = getattr(module, name)
            assert not callable(item) or item.__doc__ or issubclass(item, Exception), name


@pytest.mark.skipif(not shutil.which("localedef"), reason="locales cannot be made here")
def test_a_decimal_comma_locale_changes_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de"], check=True)
    (tmp_path / "a.xyz").write_text("1.125 2 3\n")
    script = """if True:
        import locale, ocellus
        locale.setlocale(locale.LC_ALL, "de")
        assert locale.str(0.5) == "0,5"
        ocellus.io.write_ros_map("map.yaml", [[0]], ocellus.MapExtent(1, 1, 0.125, 0, 0))
        print(ocellus.io.read_cloud("a.xyz").points[0, 0])
        print(ocellus.io.read_ros_map("map.yaml")[1].cell_size)
        print(ocellus.distance_transform_edt([0, 1], sampling=2.5)[1])
    """
    # With an empty cache, the kernels too are compiled in that locale.
    environment = {**os.environ, "LOCPATH": str(tmp_path), "OCELLUS_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert printed.split() == [b"1.125", b"0.125", b"2.5"]


@pytest.mark.parametrize(
    "name", ["图片.xyz", os.fsdecode(b"caf\xe9.xyz")], ids=["utf-8", "latin-1"]
)
def test_a_file_error_names_the_file_in_any_encoding(tmp_path, name):
    with pytest.raises(ocellus.FileError, match=f"{name}: cannot be read"):
        ocellus.io.read_cloud(tmp_path / name)


def test_poses_take_the_commands_name_for_their_up_axis(tmp_path):
    (tmp_path / "poses.txt").write_text("0 1 2 3 0 0 0 1\n")
    poses, _ = ocellus.io.read_poses(tmp_path / "poses.txt", world_up="y")
    assert poses[0, :3, 3].tolist() == [3, 1, 2]
