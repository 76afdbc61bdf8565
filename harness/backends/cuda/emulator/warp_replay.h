// The emulator runs a warp's lanes one after another, and a GPU runs them together. This class
// finds which of their accesses a GPU would have made in one request.
//
// It learns the kernel's control flow graph from the traces, and ranks the nodes so that each loop
// is contiguous and all other edges go forwards. The lanes at the lowest rank then always go next,
// and a lane that repeats a loop waits at its end for the others. Lanes thus reconverge after
// every branch and every loop, as they do in nvcc's code.

#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "harness/backends/cuda/emulator/lane_trace.h"

namespace pixbench::emulator {

struct LaneAddress {
  int lane;
  std::uint64_t address;
};

class WarpReplay {
 public:
  /// `access` is that of any of the lanes.
  using Request = std::function<void(const Event& access, std::span<LaneAddress> lanes)>;

  /// Calls `request` for each request of one warp, between two barriers.
  void replay(std::span<const LaneTrace> lanes, const Request& request);

  /// Call this when all warps of a block have reached a barrier, or the kernel's end.
  void end_interval(bool at_barrier) { start_node_ = at_barrier ? last_node_ : 0; }

 private:
  struct Node {
    std::uint32_t site = 0;
    std::vector<int> successors;
    int rank = 0;
    /// For the head of a loop, this is the highest rank in the loop.
    int last_rank_of_loop = 0;
  };
  struct Path;

  int follow(int from, std::uint32_t site);
  void rank_nodes(const std::vector<int>& nodes, int& next_rank);
  [[nodiscard]] std::vector<std::vector<int>> components_in_order(
      const std::vector<int>& nodes) const;
  void replay_divergent(std::span<const LaneTrace> lanes, std::vector<Path>& paths,
                        const Request& request);

  /// Node 0 is the kernel's entry. The others are numbered in the order of their first visit.
  std::vector<Node> nodes_{1};
  std::unordered_map<std::uint32_t, int> node_of_site_;
  bool is_ranked_ = false;
  int start_node_ = 0;
  int last_node_ = 0;
};

}  // namespace pixbench::emulator
