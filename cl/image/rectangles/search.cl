// The stages of the rectangle search that work on the reduced picture, as one program.
#include "image/rectangles/paper/map.cl"
#include "image/rectangles/paper/trace.cl"
#include "image/rectangles/profile.cl"
#include "image/rectangles/propose.cl"
#include "image/rectangles/select.cl"
#include "image/rectangles/verify/verify.cl"
