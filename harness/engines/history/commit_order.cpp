#include "harness/engines/history/commit_order.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>

#include "harness/base/timestamp.h"
#include "harness/model/store/provenance.h"
#include "harness/stats/change_points.h"

namespace pixbench {
namespace {

class CommitGraph {
 public:
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  struct Commit {
    std::string name;
    std::int64_t time = never;
    std::int64_t first_start = never;
    std::vector<Commit*> parents;
    /// A gate's base is usually an ancestor, but users may gate any two commits.
    std::vector<Commit*> bases;
    std::vector<Commit*> followers;
    std::optional<std::size_t> position;
  };

  explicit CommitGraph(const std::vector<Digest>& digests) {
    for (const Digest& digest : digests) {
      for (const Source* source : sources_of(digest)) {
        names_.insert(source->commit.value_or(""));
        names_.insert(source->parents.begin(), source->parents.end());
      }
    }
    for (const Digest& digest : digests) add(digest);
    fill_in_times();
    sort();
  }

  /// Returns the one known hash that `name` abbreviates, or else `name`.
  [[nodiscard]] std::string full_name(const std::string& name) const {
    std::vector<std::string> longer;
    for (auto next = names_.upper_bound(name);
         name.size() >= 7 && next != names_.end() && next->starts_with(name); ++next) {
      if (abbreviates(name, *next)) longer.push_back(*next);
    }
    return longer.size() == 1 ? longer.front() : name;
  }

  Commit& at(const std::string& name) {
    const auto [known, is_new] = commits_.try_emplace(full_name(name));
    known->second.name = known->first;
    return known->second;
  }

  [[nodiscard]] const std::vector<Commit*>& in_order() const { return order_; }

 private:
  static std::vector<const Source*> sources_of(const Digest& digest) {
    std::vector<const Source*> sources{&metadata_of(digest.heading).source};
    if (const Gate* gate = std::get_if<Gate>(&digest.heading))
      sources.push_back(&gate->base_source);
    return sources;
  }

  Commit& describe(const std::string& name, const Source& source) {
    Commit& commit = at(name);
    commit.time =
        std::min(commit.time, parse_timestamp(source.commit_time.value_or("")).value_or(never));
    if (!commit.parents.empty()) return commit;
    for (const std::string& parent : source.parents) {
      if (!parent.empty() && &at(parent) != &commit) commit.parents.push_back(&at(parent));
    }
    return commit;
  }

  void add(const Digest& digest) {
    const Run& run = metadata_of(digest.heading);
    const std::string name = run.source.commit.value_or("");
    Commit& commit = describe(name.empty() ? digest.identity : name, run.source);
    commit.first_start = std::min(commit.first_start, parse_timestamp(run.started).value_or(0));
    const Gate* gate = std::get_if<Gate>(&digest.heading);
    if (gate == nullptr || gate->base_source.commit.value_or("").empty()) return;
    Commit& base = describe(*gate->base_source.commit, gate->base_source);
    if (&base != &commit && links_two_commits(*gate)) commit.bases.push_back(&base);
  }

  void fill_in_times() {
    for (auto& [name, commit] : commits_) {
      if (commit.time == never) commit.time = commit.first_start;
      for (const auto* earlier : {&commit.parents, &commit.bases}) {
        for (Commit* each : *earlier) each->followers.push_back(&commit);
      }
    }
    for (auto& [name, commit] : commits_) {
      for (const Commit* next : commit.followers) {
        // A commit that was never measured goes just before its first follower.
        if (commit.first_start == never) commit.time = std::min(commit.time, next->time);
        // A date after those of both neighbours comes from a wrong clock, and would hold back every
        // descendant.
        if (!commit.parents.empty() && commit.parents.front()->time <= next->time &&
            !next->parents.empty() && next->parents.front() == &commit)
          commit.time = std::min(commit.time, next->time);
      }
    }
  }

  static auto rank_of(const Commit* commit) {
    std::int64_t start = commit->first_start;
    if (start == never) {
      for (const Commit* next : commit->followers) start = std::min(start, next->first_start);
    }
    return std::tuple(commit->time, start, commit->name);
  }

  static bool are_placed(const std::vector<Commit*>& commits) {
    return std::all_of(commits.begin(), commits.end(),
                       [](const Commit* each) { return each->position.has_value(); });
  }

  /// Takes the oldest commit whose predecessors are placed. If gates contradict each other or the
  /// parents, the gates give way.
  void sort() {
    using Queue = std::map<decltype(rank_of(nullptr)), Commit*>;
    Queue ready, after_parents, waiting;
    const auto enqueue = [&](Commit* commit) {
      if (commit->position) return;
      Queue& queue = !are_placed(commit->parents) ? waiting
                     : are_placed(commit->bases)  ? ready
                                                  : after_parents;
      queue.emplace(rank_of(commit), commit);
    };
    for (auto& [name, commit] : commits_) enqueue(&commit);
    while (order_.size() < commits_.size()) {
      Queue& queue = !ready.empty() ? ready : (after_parents.empty() ? waiting : after_parents);
      Commit* next = queue.extract(queue.begin()).mapped();
      if (next->position) continue;
      next->position = order_.size();
      order_.push_back(next);
      for (Commit* follower : next->followers) enqueue(follower);
    }
  }

  std::set<std::string> names_;
  std::map<std::string, Commit> commits_;
  std::vector<Commit*> order_;
};

/// Walks back from a branch's newest commit. Where a commit's first parent is known, the branch's
/// commits between the two were rebased away or merged in from the side.
std::set<std::size_t> abandoned_among(const std::set<std::size_t>& positions,
                                      const std::vector<CommitGraph::Commit*>& order) {
  std::set<std::size_t> abandoned;
  std::size_t walked = 0;
  for (std::size_t at = *positions.rbegin(); at > *positions.begin();) {
    const auto& parents = order[at]->parents;
    const auto here = positions.lower_bound(at);
    walked += positions.count(at);
    const std::size_t parent = parents.empty() ? at : *parents.front()->position;
    const std::vector<std::size_t> between(parent < at ? positions.upper_bound(parent) : here,
                                           here);
    // After `git pull`, the branch's own commits are behind the second parent. And one or two stray
    // commits must not take the place of a longer history.
    if (parent >= at || (parents.size() > 1 && !positions.contains(parent)) ||
        walked < std::min(between.size(), least_points_at_level)) {
      at = *std::prev(here);
      continue;
    }
    abandoned.insert(between.begin(), between.end());
    at = parent;
  }
  return abandoned;
}

void mark_abandoned(std::vector<HistoryEntry>& entries, const CommitGraph& graph) {
  std::map<std::string, std::set<std::size_t>> positions;
  for (const HistoryEntry& entry : entries) {
    if (!entry.commit.empty()) positions[entry.branch].insert(entry.position);
  }
  for (auto& [branch, measured] : positions) measured = abandoned_among(measured, graph.in_order());
  for (HistoryEntry& entry : entries)
    entry.abandoned = positions[entry.branch].contains(entry.position);
}

HistoryEntry entry_of(const Digest& digest, CommitGraph& graph) {
  const Run& run = metadata_of(digest.heading);
  HistoryEntry entry{.id = digest.identity,
                     .commit = graph.full_name(run.source.commit.value_or("")),
                     .dirty = run.source.dirty,
                     .started = parse_timestamp(run.started).value_or(0),
                     .complete = run.complete,
                     .busy = run.was_busy(),
                     .branch = plain_branch(run.source.branch.value_or("")),
                     .command = run.command};
  const CommitGraph::Commit& commit = graph.at(entry.commit_or_id());
  entry.time = commit.time;
  entry.position = *commit.position;
  if (const Gate* gate = std::get_if<Gate>(&digest.heading)) {
    entry.is_gate = true;
    entry.build = gate->build;
    entry.base_commit = graph.full_name(gate->base_source.commit.value_or(""));
    if (!entry.base_commit.empty()) entry.base_position = *graph.at(entry.base_commit).position;
  }
  return entry;
}

}  // namespace

void put_in_commit_order(std::vector<Digest>& digests, History& history) {
  CommitGraph graph(digests);
  std::vector<std::pair<HistoryEntry, Digest*>> entries;
  entries.reserve(digests.size());
  for (Digest& digest : digests) entries.emplace_back(entry_of(digest, graph), &digest);
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first.position, a.first.started, a.first.id) <
           std::tie(b.first.position, b.first.started, b.first.id);
  });
  std::vector<Digest> ordered;
  for (auto& [entry, digest] : entries) {
    history.entries.push_back(std::move(entry));
    ordered.push_back(std::move(*digest));
  }
  digests = std::move(ordered);
  mark_abandoned(history.entries, graph);
  for (const CommitGraph::Commit* commit : graph.in_order())
    history.positions[commit->name] = *commit->position;
}

}  // namespace pixbench
