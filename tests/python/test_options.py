"""Keywords, their hints and their documentation come from the library's option tables."""

import typing

import numpy as np
import pytest

import ocellus
from ocellus import _core, _options

CAMERA = ocellus.Intrinsics(50, 50, 4, 4)
GREY, DEPTH, POINTS = np.ones((8, 8), np.uint8), np.ones((8, 8)), np.eye(3)
CORNERS = [(0, 0), (7, 0), (7, 7), (0, 7)]

# For each table: what takes it, and the other arguments of a call.
CALLS = {
    "DepthNormalOptions": (ocellus.depth_to_normals, DEPTH, CAMERA),
    "SuperpixelOptions": (ocellus.superpixels, GREY),
    "PlaneOptions": (ocellus.planes, GREY, DEPTH, CAMERA),
    "DepthFilterOptions": (ocellus.filter_depth, GREY, DEPTH, CAMERA),
    "FreeSpaceOptions": (ocellus.free_space, DEPTH, CAMERA),
    "StereoOptions": (ocellus.stereo, GREY, GREY),
    "OccupancyOptions": (ocellus.OccupancyMap, ocellus.MapExtent(4, 4, 1, 0, 0)),
    "EdgeOptions": (ocellus.edges, GREY),
    "DrawingOptions": (ocellus.edges, GREY),
    "PolylineOptions": (ocellus.polylines, GREY),
    "SegmentOptions": (ocellus.segments, GREY),
    "RectangleOptions": (ocellus.rectangles, GREY),
    "RectifyOptions": (ocellus.rectify, GREY, CORNERS),
    "NearestOptions": (ocellus.Octree.k_nearest, POINTS),
    "RadiusOptions": (ocellus.Octree.radius_search, POINTS),
    "CloudNormalOptions": (ocellus.Octree.normals,),
    "DownsampleOptions": (ocellus.downsample, POINTS),
    "OutlierOptions": (ocellus.outliers, POINTS),
    "ClusterOptions": (ocellus.clusters, POINTS),
    "RegisterOptions": (ocellus.register, POINTS, POINTS),
    "DistanceOptions": (ocellus.distance_transform, GREY),
    "VolumeDistanceOptions": (ocellus.distance_transform, np.ones((2, 2, 2))),
    "SupervoxelOptions": (ocellus.supervoxels, np.ones((2, 2, 2))),
    "VoronoiOptions": (ocellus.voronoi_labels, GREY),
    "VoronoiMaskOptions": (ocellus.voronoi_mask, GREY),
    "FeatherOptions": (ocellus.feather_mask, GREY),
    "BlendOptions": (ocellus.Blender, [GREY]),
    "StitchOptions": (ocellus.stitch, [np.ones((8, 8, 4), np.uint8)]),
}
NEEDED = {
    "DrawingOptions": {"drawing": True},
    "RadiusOptions": {"radius": 1},
    "ClusterOptions": {"radius": 1},
}


@pytest.mark.parametrize("table", _core.option_tables)
def test_every_option_is_documented_and_is_refused_outside_its_range(table):
    function, *arguments = CALLS[table]
    if function.__qualname__.startswith("Octree."):
        arguments.insert(0, ocellus.Octree(POINTS))
    for row in _core.option_tables[table]:
        keyword, count = row["keyword"], len(row["parts"])
        named = keyword.removesuffix("shape").strip("_") or "size"  # C++ calls a shape a size
        assert f"{keyword}: {row['help']}" in " ".join(function.__doc__.split())
        for number in (row["least"] - 2, 2 * row["most"] + 1):
            if abs(number) < 2**31:
                value = int(number) if row["type"] == "int" else number
                keywords = {
                    **NEEDED.get(table, {}),
                    keyword: [value] * count if count > 1 else value,
                }
                with pytest.raises(ValueError, match=named):
                    function(*arguments, **keywords)


def test_the_documentation_gives_units_ranges_and_defaults():
    text = " ".join(ocellus.superpixels.__doc__.split())
    assert "size: Side of a superpixel. [4 to 32768 pixels; default 16]" in text
    assert '[one of "lab", "nasp"; default "lab"]' in text
    assert "default (10, 50, 50, 150)]" in text


def test_the_hints_have_the_types_of_the_fields():
    hints = typing.get_type_hints(_options.DistanceOptions)
    assert hints["signed"] is bool and hints["first_row"] is int
    assert hints["spacing"] == tuple[float, float] and hints["canvas_shape"] == tuple[int, int]
    assert hints["method"] == typing.Literal["exact", "flood"]


@pytest.mark.parametrize("keywords", [{"spacing": 2}, {"spacing": (1, 2, 3)}, {"first_row": 0.5}])
def test_a_value_of_the_wrong_form_is_refused(keywords):
    with pytest.raises(ValueError, match=f"{next(iter(keywords))} cannot be"):
        ocellus.distance_transform(GREY, **keywords)
