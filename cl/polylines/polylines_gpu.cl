// From chains to polylines and segments, as one program in the GPU shape.
#include "polylines/prune.cl"
#include "polylines/refit.cl"
#include "polylines/segments.cl"
#include "polylines/split_gpu.cl"
