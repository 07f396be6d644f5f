#pragma once

// The whole core library. Files are in <ocellus/io/...>, and OpenCV in <ocellus/opencv.hpp>.
// The namespace ocellus::detail, and members that return its types, are not part of the API.

#include <ocellus/batch.hpp>
#include <ocellus/clusters.hpp>
#include <ocellus/depth.hpp>
#include <ocellus/diagnostics.hpp>
#include <ocellus/downsample.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/interruption.hpp>
#include <ocellus/octree.hpp>
#include <ocellus/outliers.hpp>
#include <ocellus/planes.hpp>
#include <ocellus/polylines.hpp>
#include <ocellus/queue.hpp>
#include <ocellus/range.hpp>
#include <ocellus/rectangles.hpp>
#include <ocellus/registration.hpp>
#include <ocellus/stereo.hpp>
#include <ocellus/superpixels.hpp>
#include <ocellus/supervoxels.hpp>
#include <ocellus/volume_distance.hpp>
#include <ocellus/voronoi.hpp>
