// From chains to polylines and segments, as one program in the CPU shape.
#include "image/polylines/prune.cl"
#include "image/polylines/refit.cl"
#include "image/polylines/split_cpu.cl"
#include "image/segments/segments.cl"
