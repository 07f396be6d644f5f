// The refinement once more, for work-groups that are one team each; see point_lanes.h.
#include "image/polylines/prune.cl"
#include "image/polylines/refit.cl"
