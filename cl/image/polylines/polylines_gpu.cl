// From chains to polylines and segments, as one program in the GPU shape.
#include "image/polylines/prune.cl"
#include "image/polylines/refit.cl"
#include "image/polylines/split_gpu.cl"
#include "image/segments/segments.cl"
