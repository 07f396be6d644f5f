// Connectivity on a CPU: the kernels of pieces.h, where a task takes a band of rows.

#include "primitives/components_cpu.cl"
#include "volume/supervoxels/leftovers.h"
#include "volume/supervoxels/pieces.h"
