// From chains to polylines and segments, as one program in the CPU shape.
#include "polylines/prune.cl"
#include "polylines/refit.cl"
#include "polylines/segments.cl"
#include "polylines/split_cpu.cl"
