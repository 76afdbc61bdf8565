#include "harness/engines/traffic/occupancy.h"

#include <gtest/gtest.h>

namespace pixbench {
namespace {

TEST(Occupancy, IsBoundByTheScarcestResource) {
  EXPECT_EQ(occupancy_of(80, 256, 32, 0), 1.0);
  // With 33 registers a warp takes 1,280, so 48 warps fit.
  EXPECT_EQ(occupancy_of(80, 256, 33, 0), 0.75);
  EXPECT_EQ(occupancy_of(90, 512, 128, 0), 0.25);
  // Three blocks of 48 KB and the system's 1 KB fit in 164 KB.
  EXPECT_EQ(occupancy_of(80, 256, 32, 48 << 10), 0.375);
  // A multiprocessor holds 32 blocks at most.
  EXPECT_EQ(occupancy_of(90, 32, 16, 0), 0.5);
  EXPECT_EQ(occupancy_of(86, 1024, 32, 0), 2.0 / 3);
  EXPECT_EQ(occupancy_of(75, 1024, 72, 0), 0.0);
}

TEST(Occupancy, IsUnknownForAnUnknownArchitecture) { EXPECT_FALSE(occupancy_of(999, 256, 32, 0)); }

}  // namespace
}  // namespace pixbench
