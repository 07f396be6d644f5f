"""Geometry from pictures, depth maps and point clouds, on any OpenCL device.

Calls take NumPy arrays with any strides, and tensors that have DLPack. They return NumPy arrays, or
fill those given as `out`. Given a DeviceArray (see `to_device`), they return DeviceArrays instead.
An option that is left out, or is None, has the default of the C++ library.

Bad input is a ValueError, and a failing device a RuntimeError.
"""

from . import io
from ._clouds import (
    Alignment,
    Downsampled,
    Outliers,
    clusters,
    downsample,
    outliers,
    register,
    summarize_clusters,
)
from ._core import DeviceError, FileError, __version__
from ._depth import Intrinsics, StereoCamera, depth_to_meters, depth_to_normals, depth_to_points
from ._device import Context, Device, DeviceArray, current_context, devices, to_device
from ._edt import distance_transform_edt
from ._freespace import (
    FREE,
    OCCUPIED,
    UNKNOWN,
    FreeSpace,
    Ground,
    MapExtent,
    OccupancyMap,
    choose_preset,
    extent_covering,
    free_space,
)
from ._kd_tree import KDTree
from ._octree import Octree, RadiusNeighbors
from ._planes import Planes, filter_depth, planes
from ._polylines import Edges, Polylines, binarize_drawing, edges, polylines, segments
from ._range import fit_range
from ._rectangles import Quad, QuadPose, rectangles, rectify
from ._seams import (
    Blender,
    Stitched,
    distance_ramp,
    feather_mask,
    place_layers,
    stitch,
    voronoi_mask,
)
from ._stereo import Rectification, rectify_pair, stereo
from ._superpixels import SuperpixelBatch, SuperpixelGraph, Superpixels, slic, superpixels
from ._volumes import Supervoxels, supervoxels
from ._voronoi import Distances, distance_transform, voronoi_labels

__all__ = [
    "Alignment",
    "Blender",
    "Context",
    "Device",
    "DeviceArray",
    "DeviceError",
    "Distances",
    "Downsampled",
    "Edges",
    "FREE",
    "FileError",
    "FreeSpace",
    "Ground",
    "Intrinsics",
    "KDTree",
    "MapExtent",
    "OCCUPIED",
    "OccupancyMap",
    "Octree",
    "Outliers",
    "Planes",
    "Polylines",
    "Quad",
    "QuadPose",
    "RadiusNeighbors",
    "Rectification",
    "StereoCamera",
    "Stitched",
    "SuperpixelBatch",
    "SuperpixelGraph",
    "Superpixels",
    "Supervoxels",
    "UNKNOWN",
    "__version__",
    "binarize_drawing",
    "choose_preset",
    "clusters",
    "current_context",
    "depth_to_meters",
    "depth_to_normals",
    "depth_to_points",
    "devices",
    "distance_ramp",
    "distance_transform",
    "distance_transform_edt",
    "downsample",
    "edges",
    "extent_covering",
    "feather_mask",
    "filter_depth",
    "fit_range",
    "free_space",
    "io",
    "outliers",
    "place_layers",
    "planes",
    "polylines",
    "rectangles",
    "rectify",
    "rectify_pair",
    "register",
    "segments",
    "slic",
    "stereo",
    "stitch",
    "summarize_clusters",
    "superpixels",
    "supervoxels",
    "to_device",
    "voronoi_labels",
    "voronoi_mask",
]
