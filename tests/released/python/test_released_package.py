"""The package's names, its devices and arrays, and its errors."""

import re

import numpy as np
import pytest
import released_scenes as scenes

import ocellus

NAMES = """Blender Context Device DeviceArray DeviceError Distances Edges FREE FileError FreeSpace
    Ground Intrinsics KDTree MapExtent OCCUPIED OccupancyMap Octree Planes Polylines Quad QuadPose
    RadiusNeighbors StereoCamera SuperpixelGraph Superpixels UNKNOWN __version__ current_context
    depth_to_meters depth_to_normals depth_to_points devices distance_ramp distance_transform
    distance_transform_edt edges extent_covering feather_mask filter_depth free_space io planes
    polylines rectangles rectify segments slic superpixels to_device voronoi_labels voronoi_mask"""
IO_NAMES = """Calibration Cloud read_calibration read_cloud read_netpbm read_poses read_ros_map
    write_ply write_ros_map"""


@pytest.mark.parametrize(
    "module, names", [(ocellus, NAMES), (ocellus.io, IO_NAMES)], ids=["core", "io"]
)
def test_names_are_exported(module, names):
    for name in names.split():
        assert name in module.__all__ and hasattr(module, name), name


def test_constants():
    assert re.match(r"\d+\.\d+", ocellus.__version__)
    assert (ocellus.OCCUPIED, ocellus.UNKNOWN, ocellus.FREE) == (0, 127, 255)


def test_devices_and_contexts():
    default = ocellus.current_context()
    device = default.device
    assert isinstance(device, ocellus.Device) and ocellus.devices()[device.index] == device
    assert all(isinstance(text, str) for text in (device.name, device.vendor, device.platform))
    assert device.type in ("gpu", "cpu", "other") and device.memory_bytes > 0
    assert ocellus.Context().device == ocellus.Context(device.index).device == device

    with ocellus.Context(device=device.name) as context:
        assert ocellus.current_context() is context
        assert ocellus.to_device([1]).context is context
        context.synchronize()
        context.trim()
    assert ocellus.current_context() is default
    assert ocellus.to_device([1], context).context is context


def test_device_arrays():
    host = np.arange(24, dtype=np.int16).reshape(4, 6)[:, ::2]
    array = ocellus.to_device(array=host, context=ocellus.current_context())
    assert isinstance(array, ocellus.DeviceArray) and repr(array)
    assert (array.shape, array.ndim, array.size, len(array)) == ((4, 3), 2, 12, 4)
    assert array.dtype == array.numpy().dtype == np.int16
    assert np.array_equal(array.numpy(), host) and np.array_equal(np.asarray(array), host)


def test_results_stay_where_the_input_is():
    assert isinstance(ocellus.distance_transform(scenes.one_site()).distance, np.ndarray)
    distance = ocellus.distance_transform(ocellus.to_device(scenes.one_site())).distance
    assert isinstance(distance, ocellus.DeviceArray)
    assert np.allclose(distance.numpy(), scenes.site_distances())


def test_errors(tmp_path):
    assert issubclass(ocellus.DeviceError, RuntimeError)
    assert issubclass(ocellus.FileError, OSError) and issubclass(ocellus.FileError, ValueError)
    with pytest.raises(ocellus.DeviceError):
        ocellus.Context("no such device")
    with pytest.raises(ocellus.FileError, match="missing.ply"):
        ocellus.io.read_cloud(tmp_path / "missing.ply")
    with pytest.raises(ValueError):
        ocellus.superpixels(scenes.page(), size=-1)
    with pytest.raises(ValueError):
        ocellus.distance_transform(scenes.one_site(), metric="no such metric")
    with pytest.raises(TypeError):
        ocellus.distance_transform(scenes.one_site(), no_such_option=1)
