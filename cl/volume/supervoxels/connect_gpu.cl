// Connectivity on a GPU: the kernels of pieces.h, where a group shares out the runs of one row.

#include "primitives/components_gpu.cl"
#include "volume/supervoxels/leftovers.h"
#include "volume/supervoxels/pieces.h"
