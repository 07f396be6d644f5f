// Shuffles, votes, reductions and scans among work-items, at three sizes:
//
//   team_*      eight consecutive members of a sub-group; only `#if SUB_GROUP_SIZE`
//   subgroup_*  the work-items that a GPU runs in step; where SUB_GROUP_SIZE is 0, each one alone
//   group_*     the whole work-group of a GROUP_KERNEL, through local memory and barriers
//
// Every work-item of the team, sub-group or group must reach each call. The names differ from
// OpenCL's sub_group_* and work_group_*, which drivers declare even for OpenCL 1.2.
#pragma once

#include "common/collectives/group.h"
#include "common/collectives/group_atomic.h"
#include "common/collectives/subgroup.h"
