// Older names for parts of collectives.h.
#pragma once

#include "common/collectives.h"

#define warp_lane subgroup_member
#define warp_read subgroup_shuffle
#define warp_read_below subgroup_shuffle_up
#define warp_read_above subgroup_shuffle_down
#define warp_read_xor subgroup_shuffle_xor
#define warp_ballot subgroup_ballot
#define warp_barrier subgroup_barrier
#define TEAM_SIZE kTeamSize
#define team_first_lane team_start
#define team_read_xor team_shuffle_xor
