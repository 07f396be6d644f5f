// An older name for vectors.h.
#pragma once

#include "common/lane_types.h"
