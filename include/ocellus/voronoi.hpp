#pragma once

// Distance transforms, and the panorama seams and blending that rest on them.

#include <ocellus/blender.hpp>
#include <ocellus/distance.hpp>
#include <ocellus/layers.hpp>
#include <ocellus/seams.hpp>
#include <ocellus/stitch.hpp>
