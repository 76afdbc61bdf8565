#include "harness/backends/cuda/emulator/warp_replay.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>

#include <pixbench_emulator/threads.h>

namespace pixbench::emulator {

/// The lanes that took one path, and how far the replay has followed it.
struct WarpReplay::Path {
  const LaneTrace* trace = nullptr;
  unsigned lanes = 0;
  std::size_t position = 0;
  int node = 0;
  /// The path with the least value goes next.
  std::int64_t order = 0;
};

int WarpReplay::follow(int from, std::uint32_t site) {
  for (const int successor : nodes_[from].successors) {
    if (nodes_[successor].site == site) return successor;
  }
  const auto [entry, is_new] = node_of_site_.try_emplace(site, static_cast<int>(nodes_.size()));
  if (is_new) nodes_.push_back({site});
  nodes_[from].successors.push_back(entry->second);
  is_ranked_ = false;
  return entry->second;
}

/// Returns the strongly connected components of the subgraph, by Tarjan's algorithm.
std::vector<std::vector<int>> WarpReplay::components_in_order(const std::vector<int>& nodes) const {
  constexpr int done = std::numeric_limits<int>::max();
  // The value is 0 before a node's visit, and then its height on the stack.
  std::unordered_map<int, int> heights;
  for (const int node : nodes) heights[node] = 0;
  std::vector<int> stack;
  std::vector<std::vector<int>> components;
  const std::function<int(int)> visit = [&](int node) {
    const auto known = heights.find(node);
    if (known == heights.end()) return done;
    if (known->second != 0) return known->second;
    stack.push_back(node);
    const int height = known->second = static_cast<int>(stack.size());
    int lowest = height;
    for (const int successor : nodes_[node].successors) lowest = std::min(lowest, visit(successor));
    if (lowest < height) return lowest;
    for (const int member : components.emplace_back(stack.begin() + height - 1, stack.end()))
      heights[member] = done;
    stack.resize(height - 1);
    return done;
  };
  for (const int node : nodes) visit(node);
  std::reverse(components.begin(), components.end());
  return components;
}

void WarpReplay::rank_nodes(const std::vector<int>& nodes, int& next_rank) {
  for (std::vector<int>& component : components_in_order(nodes)) {
    // The node of a loop that ran first is its head. Without it, only the inner loops remain.
    std::sort(component.begin(), component.end());
    const int head = component.front();
    nodes_[head].rank = next_rank++;
    if (component.size() > 1) rank_nodes({component.begin() + 1, component.end()}, next_rank);
    nodes_[head].last_rank_of_loop = next_rank - 1;
  }
}

void WarpReplay::replay(std::span<const LaneTrace> lanes, const Request& request) {
  std::vector<Path> paths;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const LaneTrace& trace = lanes[lane];
    if (trace.events().empty()) continue;
    auto path = std::find_if(paths.begin(), paths.end(), [&](const Path& each) {
      return each.trace->path_hash == trace.path_hash &&
             each.trace->events().size() == trace.events().size();
    });
    if (path == paths.end()) {
      last_node_ = start_node_;
      for (const Event& event : trace.events()) last_node_ = follow(last_node_, event.site);
      path = paths.insert(path, {.trace = &trace, .node = start_node_});
    }
    path->lanes |= 1U << lane;
  }
  if (paths.size() > 1) return replay_divergent(lanes, paths, request);

  std::array<LaneAddress, warp_lanes> addresses{};
  for (const Path& path : paths) {
    for (const Event& event : path.trace->events()) {
      if (event.space == Space::none) continue;
      std::size_t count = 0;
      for (unsigned rest = path.lanes; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        addresses[count++] = {lane, lanes[lane].first[&event - path.trace->first].address};
      }
      request(event, std::span(addresses).first(count));
    }
  }
}

void WarpReplay::replay_divergent(std::span<const LaneTrace> lanes, std::vector<Path>& paths,
                                  const Request& request) {
  if (!is_ranked_) {
    std::vector<int> all(nodes_.size());
    std::iota(all.begin(), all.end(), 0);
    int next_rank = 0;
    rank_nodes(all, next_rank);
    is_ranked_ = true;
  }
  constexpr std::int64_t finished = std::numeric_limits<std::int64_t>::max();
  const auto look_ahead = [&](Path& path) {
    path.order = finished;
    if (path.position == path.trace->events().size()) return;
    const int rank_before = nodes_[path.node].rank;
    path.node = follow(path.node, path.trace->first[path.position].site);
    const Node& node = nodes_[path.node];
    // Of two loops that end together, the inner one repeats first.
    path.order = node.rank > rank_before
                     ? std::int64_t{node.rank} << 32
                     : ((std::int64_t{node.last_rank_of_loop} + 1) << 32) - 1 - node.rank;
  };
  for (Path& path : paths) look_ahead(path);

  std::array<LaneAddress, warp_lanes> addresses{};
  while (true) {
    std::int64_t order = finished;
    for (const Path& path : paths) order = std::min(order, path.order);
    if (order == finished) return;
    const Event* access = nullptr;
    std::size_t count = 0;
    for (Path& path : paths) {
      if (path.order != order) continue;
      if (const Event& event = path.trace->first[path.position]; event.space != Space::none) {
        access = &event;
        for (unsigned rest = path.lanes; rest != 0; rest &= rest - 1) {
          const int lane = std::countr_zero(rest);
          addresses[count++] = {lane, lanes[lane].first[path.position].address};
        }
      }
      ++path.position;
      look_ahead(path);
    }
    if (access != nullptr) request(*access, std::span(addresses).first(count));
  }
}

}  // namespace pixbench::emulator
