"""Where results land, `out`, tensors, and pictures with their channels first."""

import ctypes
import dataclasses
import gc
import mmap
import os
import sys

import numpy as np
import pytest

import ocellus
from ocellus import _core

CAMERA = ocellus.Intrinsics(50, 50, 20, 15)
MEBIBYTE = 1 << 20


def picture(seed=0, shape=(48, 64, 3)):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def cloud(seed=0, count=500):
    return np.random.default_rng(seed).random((count, 3), np.float32)


DEPTH = picture(shape=(48, 64)).astype(np.uint16) + 1000
MASK = picture(shape=(48, 64)) > 10


def context_in(shape):
    """The GPU shape also moves memory as for a discrete GPU."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCELLUS_TUNING", shape)
        return ocellus.Context()


@pytest.fixture(params=["cpu", "gpu"])
def context(request):
    with context_in(request.param) as opened:
        yield opened


def pinned(context):
    gc.collect()
    return _core.pinned_use(context._session)


def metres(millimetres):
    """A result of one mebibyte."""
    return ocellus.depth_to_meters(np.full((512, 512), millimetres, np.uint16), CAMERA, scale=1)


def test_a_result_owns_its_pinned_memory_until_its_last_view_goes(context):
    first = metres(1)
    row = first[7]
    del first
    others = [metres(2) for _ in range(3)]
    assert 4 * MEBIBYTE <= pinned(context)["in_use"] < 8 * MEBIBYTE
    assert (row == 1).all() and all((other == 2).all() for other in others)
    row[:] = 5
    del row, others
    assert pinned(context)["in_use"] == 0


def test_a_stream_of_results_pins_nothing_new():
    with context_in("gpu") as context:
        for value in range(1, 9):
            assert (metres(value) == value).all()
        assert pinned(context)["allocations"] == 1
        context.trim()
        assert pinned(context)["held"] == 0


def test_past_the_limit_results_are_ordinary_arrays(context):
    assert context.pinned_limit == min(1 << 30, context.device.memory_bytes // 8)
    context.pinned_limit = 3 * MEBIBYTE + 1000
    results = [metres(value) for value in range(1, 7)]
    assert [result.flags.owndata for result in results] == [False] * 3 + [True] * 3
    assert [np.unique(result).tolist() for result in results] == [[v] for v in range(1, 7)]
    assert pinned(context)["held"] == 3 * MEBIBYTE
    with pytest.raises(ValueError, match="pinned_limit"):
        context.pinned_limit = -1


@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_a_result_outlives_its_context(shape):
    with context_in(shape):
        result = metres(9)
    gc.collect()
    assert (result == 9).all()


def test_writing_to_a_result_changes_nothing_on_the_device():
    resident = ocellus.to_device(np.ones((512, 512), np.float32))
    resident.numpy()[:] = 0
    assert resident.numpy().all()
    blender = ocellus.Blender([np.full((400, 400), 255, np.uint8)])
    blender.owners()[:] = 7
    assert not blender.owners().any()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has MADV_DONTFORK")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_reads_results_that_the_driver_withholds():
    with context_in("gpu"):
        result = metres(3)
    advise = ctypes.CDLL(None).madvise
    pages = ctypes.c_void_p(result.ctypes.data), ctypes.c_size_t(result.nbytes)
    assert advise(*pages, mmap.MADV_DONTFORK) == 0
    if (child := os.fork()) == 0:
        os._exit(int(result.min() + result.max()))
    advise(*pages, mmap.MADV_DOFORK)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 6


def arrays_of(result):
    if dataclasses.is_dataclass(result):
        return [value for value in vars(result).values() if isinstance(value, np.ndarray)]
    return list(result) if isinstance(result, tuple) else [result]


CORNERS = [[2, 3], [50, 5], [52, 40], [4, 38]]
#: Each call's input, the call, and how many arrays `out` takes.
CALLS = {
    "meters": (DEPTH, lambda x, **o: ocellus.depth_to_meters(x, CAMERA, **o), 1),
    "points": (DEPTH, lambda x, **o: ocellus.depth_to_points(x, CAMERA, **o), 1),
    "normals": (DEPTH, lambda x, **o: ocellus.depth_to_normals(x, CAMERA, **o), 1),
    "filter": (picture(), lambda x, **o: ocellus.filter_depth(x, DEPTH, CAMERA, **o), 1),
    "planes": (picture(), lambda x, **o: ocellus.planes(x, DEPTH, CAMERA, **o), 3),
    "space": (DEPTH, lambda x, **o: ocellus.free_space(x, CAMERA, **o), 3),
    "range": (picture(), ocellus.fit_range, 1),
    "superpixels": (picture(), ocellus.superpixels, 1),
    "supervoxels": (picture(shape=(8, 20, 20)), ocellus.supervoxels, 1),
    "stereo": (picture(), lambda x, **o: ocellus.stereo(x, x, check=False, **o), 1),
    "rectify": (picture(), lambda x, **o: ocellus.rectify(x, CORNERS, **o), 1),
    "distances": (MASK, lambda x, **o: ocellus.distance_transform(x, nearest=True, **o), 2),
    "volume": (picture() > 9, lambda x, **o: ocellus.distance_transform(x, nearest=True, **o), 2),
    "voronoi": (DEPTH % 3, ocellus.voronoi_labels, 1),
    "seam": (DEPTH % 4, ocellus.voronoi_mask, 1),
    "nearest": (cloud(), lambda x, **o: ocellus.Octree(x).k_nearest(x, 3, **o), 2),
    "query": (cloud(), lambda x, **o: ocellus.KDTree(x).query(x, 3, **o), 2),
    "count": (cloud(), lambda x, **o: ocellus.Octree(x).radius_count(x, 0.1, **o), 1),
    "cloud normals": (cloud(), lambda x, **o: ocellus.Octree(x).normals(**o), 2),
    "clusters": (cloud(), lambda x, **o: ocellus.clusters(x, 0.1, **o), 1),
}


@pytest.mark.parametrize("name", CALLS)
def test_out_takes_an_earlier_result(name):
    given, call, filled = CALLS[name]
    expected, earlier = arrays_of(call(given)), call(given)
    for array in arrays_of(earlier):
        array.view(np.uint8)[...] = 0x6B
    again = arrays_of(call(given, out=earlier))
    assert sum(new is old for new, old in zip(again, arrays_of(earlier), strict=True)) == filled
    assert [array.tobytes() for array in again] == [array.tobytes() for array in expected]


@pytest.mark.parametrize("mask", [MASK, picture() > 9], ids=["picture", "volume"])
@pytest.mark.parametrize("place", [np.asarray, ocellus.to_device])
def test_out_may_have_strides(mask, place):
    canvas = np.full((*mask.shape, 2), -1, np.float32)
    ocellus.distance_transform(place(mask), out=canvas[..., 0])
    np.testing.assert_array_equal(canvas[..., 0], ocellus.distance_transform(mask).distance)
    assert (canvas[..., 1] == -1).all()


@pytest.mark.parametrize(
    "out, cause",
    [
        (np.empty((48, 64)), r"out is float64 \(48, 64\), and the result float32 \(48, 64\)"),
        (np.empty((64, 48), np.float32), r"out is float32 \(64, 48\)"),
        (np.broadcast_to(np.float32(0), (48, 64)), "can be written"),
        ([0], "NumPy array"),
        ((None,) * 4, "can fill only distance, nearest, squared"),
    ],
)
def test_an_unfit_out_is_refused(out, cause):
    with pytest.raises(ValueError, match=cause):
        ocellus.distance_transform(MASK, out=out)


def test_doubles_from_the_device_are_correctly_rounded_roots():
    y, x = np.ogrid[:700, :1400]
    found = ocellus.distance_transform_edt(y + x)
    np.testing.assert_array_equal(found, np.sqrt(y * y + x * x))


def test_a_volume_too_large_for_the_device_gives_the_same_doubles(monkeypatch):
    mask = picture(shape=(9, 20, 30)) > 2
    whole = ocellus.distance_transform_edt(mask, 0.3, return_indices=True)
    monkeypatch.setattr(ocellus._edt, "_BYTES_PER_VOXEL", 1 << 50)
    in_slabs = ocellus.distance_transform_edt(mask, 0.3, return_indices=True)
    for ours, theirs in zip(whole, in_slabs, strict=True):
        np.testing.assert_array_equal(ours, theirs)


class Tensor:
    """Has nothing but DLPack."""

    def __init__(self, array):
        self._array = np.array(array, np.uint8 if array.dtype == bool else None, order="K")

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, **request):
        return self._array.__dlpack__()


class CudaTensor(Tensor):
    """Gives its values only to a request for a copy on the host."""

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, dl_device, copy, max_version):
        assert (dl_device, copy) == ((1, 0), True)
        return super().__dlpack__()


class OldTorchTensor(CudaTensor):
    """Is on a GPU, takes part in a gradient, and knows no DLPack 1.0."""

    requires_grad = True

    def __dlpack__(self, stream=None):
        raise AssertionError("the host cannot read this memory")

    def detach(self):
        detached = OldTorchTensor(self._array)
        detached.requires_grad = False
        return detached

    def cpu(self):
        assert not self.requires_grad
        return Tensor(self._array)


def bytes_of(result):
    return [array.tobytes() for array in arrays_of(result)]


@pytest.mark.parametrize("name", CALLS)
def test_calls_take_tensors(name):
    given, call, _ = CALLS[name]
    expected = bytes_of(call(given))
    for kind in (Tensor, CudaTensor, OldTorchTensor):
        assert bytes_of(call(kind(given))) == expected


def test_the_other_calls_take_tensors_too(tmp_path):
    points = cloud()
    assert bytes_of(ocellus.outliers(Tensor(points))) == bytes_of(ocellus.outliers(points))
    thinned = ocellus.downsample(points, voxel=0.2)
    assert bytes_of(ocellus.downsample(Tensor(points), voxel=0.2)) == bytes_of(thinned)
    summary = ocellus.summarize_clusters(Tensor(points), Tensor(np.zeros(len(points), int)))
    assert summary["size"].tolist() == [len(points)]
    np.testing.assert_array_equal(ocellus.slic(Tensor(picture())), ocellus.slic(picture()))
    assert ocellus.distance_transform_edt(Tensor(np.arange(3))).tolist() == [0, 1, 2]
    ocellus.io.write_cloud(tmp_path / "a.ply", CudaTensor(points))
    np.testing.assert_array_equal(ocellus.io.read_cloud(tmp_path / "a.ply").points, points)


@pytest.mark.parametrize("view", [lambda a: a[3:40:2, 5:], lambda a: a.T, lambda a: a[:0]])
def test_a_tensor_keeps_its_strides(view):
    tensor = Tensor(picture())
    tensor._array = view(tensor._array)
    np.testing.assert_array_equal(ocellus.to_device(tensor).numpy(), view(picture()))


def test_pytorch_tensors_go_in_and_out():
    torch = pytest.importorskip("torch")
    image = torch.from_numpy(picture()).permute(2, 0, 1).contiguous()
    expected = ocellus.superpixels(picture()).labels
    for tensor in (image, image.bfloat16(), (image / 255).requires_grad_()):
        np.testing.assert_array_equal(ocellus.superpixels(tensor).labels, expected)
    labels = torch.from_dlpack(ocellus.superpixels(ocellus.to_device(image)).labels)
    np.testing.assert_array_equal(labels.numpy(), expected)
    assert ocellus.distance_transform_edt(torch.tensor([False, True, True])).tolist() == [0, 1, 2]


def test_jax_arrays_go_in_and_out():
    jnp = pytest.importorskip("jax.numpy")
    expected = ocellus.superpixels(picture()).labels
    for dtype in (jnp.uint8, jnp.bfloat16):
        image = jnp.asarray(picture(), dtype)
        np.testing.assert_array_equal(ocellus.superpixels(image).labels, expected)
    labels = ocellus.superpixels(ocellus.to_device(picture())).labels
    np.testing.assert_array_equal(jnp.from_dlpack(labels), expected)


@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_tensors_on_a_gpu_go_in(library):
    module = pytest.importorskip(library)
    if library == "torch" and module.cuda.is_available():
        image = module.from_numpy(picture()).cuda().permute(2, 0, 1)
    elif library == "cupy" and module.cuda.is_available():
        image = module.asarray(picture())
    elif library == "jax" and module.default_backend() == "gpu":
        image = module.device_put(picture())
    else:
        pytest.skip(f"{library} has no GPU")
    assert bytes_of(ocellus.superpixels(image)) == bytes_of(ocellus.superpixels(picture()))


def test_a_device_array_is_exported(context):
    resident = ocellus.to_device(picture())
    first, second = np.from_dlpack(resident), np.from_dlpack(resident)
    is_shared = np.shares_memory(first, second)
    if is_shared:
        assert resident.__dlpack__(copy=False) is not None
    else:
        with pytest.raises(BufferError, match="by a copy"):
            resident.__dlpack__(copy=False)
    with pytest.raises(BufferError, match="only to the host"):
        resident.__dlpack__(dl_device=(2, 0))
    del resident
    ocellus.to_device(picture(1))
    np.testing.assert_array_equal(first, picture())


def test_only_a_cpu_shares_its_memory():
    for shape in ("cpu", "gpu"):
        resident = ocellus.to_device(picture(), context_in(shape))
        is_shared = np.shares_memory(np.from_dlpack(resident), np.from_dlpack(resident))
        assert is_shared == (shape == resident.context.device.type == "cpu")


def planes_of(image):
    return np.ascontiguousarray(np.moveaxis(image, -1, 0))


@pytest.mark.parametrize("place", [np.asarray, Tensor, ocellus.to_device])
@pytest.mark.parametrize("shape", [(48, 64, 3), (300, 301, 3), (48, 64, 1)])
def test_channels_may_come_first(place, shape):
    image = picture(shape=shape)
    found = ocellus.superpixels(place(planes_of(image)))
    np.testing.assert_array_equal(found.regions, ocellus.superpixels(image).regions)
    fitted = ocellus.fit_range(place(planes_of(image)))
    np.testing.assert_array_equal(fitted, planes_of(ocellus.fit_range(image)))


def test_maps_and_vectors_may_have_their_channels_first():
    points = ocellus.depth_to_points(DEPTH, CAMERA)
    np.testing.assert_array_equal(ocellus.depth_to_points(DEPTH[None], CAMERA), points)
    normals = ocellus.depth_to_normals(DEPTH, CAMERA)
    last = ocellus.superpixels(picture(), points=points, normals=normals)
    first = ocellus.superpixels(picture(), points=planes_of(points), normals=planes_of(normals))
    np.testing.assert_array_equal(first.labels, last.labels)


def test_a_short_last_axis_is_always_the_channels():
    assert ocellus.superpixels(picture(shape=(3, 20, 3))).labels.shape == (3, 20)
