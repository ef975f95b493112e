#pragma once

#include <cstddef>
#include <cstdint>

#include "worker/device/cuda/lanes.h"

// The shape of the GPU's work. None of it changes what is found.
namespace dowser::clump::gpu {

// A lane has so many words of each row, and takes the next from its neighbour by a shuffle. The
// last lane's words are only there to be neighbours.
inline constexpr int kLaneWords = 8;
inline constexpr int kStripWidth = (kWarpLanes - 1) * kLaneWords;
inline constexpr int kStripHeight = 2048;

// One block runs on each multiprocessor, with as many warps as its registers allow.
inline constexpr int kWarps = 12;
inline constexpr int kFewerWarps = 8;  // For near copies at any number of steps.
inline constexpr int kMoreWarps = 16;  // For far copies.

// Strips are made shorter until each of kWarps would get this many, so that all end together.
inline constexpr int kStripsPerWarp = 16;

// Rows with survivors that a lane may hold before its warp stops sweeping to follow them. Each
// stop costs a few rows, which are swept again.
inline constexpr int kLaneRows = 96;

// Survivors, and leads, that a warp gathers before it follows them.
inline constexpr int kGatheredSurvivors = 2048;
inline constexpr int kGatheredLeads = 1024;

// Where the steps have kernels of their own, a tenth saves less than it costs.
inline constexpr int kMostCopySteps = 9;

// Below this many steps, the table's extra survivors cost more than the table saves.
inline constexpr int kLeastTableSteps = 8;
inline constexpr int kLeastOpenTableSteps = 4;

inline constexpr double kTableSpeedUp = 40;  // Of Bedrock Edition.

inline constexpr int kRetryThreads = 128;
inline constexpr int kDrawWarps = 8;

// Enough of the old nether to give each warp a few strips.
inline constexpr size_t kMostSheetBytes = size_t{1} << 30;

}  // namespace dowser::clump::gpu
