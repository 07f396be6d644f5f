// The stages of the rectangle search that work on the reduced picture, as one program.
#include "polylines/quad_profile.cl"
#include "polylines/quad_propose.cl"
#include "polylines/quad_select.cl"
#include "polylines/quad_verify.cl"
