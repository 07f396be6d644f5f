// Semi-global aggregation on a CPU: the lines across the rows, then the rows.

#include "depth/stereo/cpu/lines.cl"
#include "depth/stereo/cpu/rows.cl"
