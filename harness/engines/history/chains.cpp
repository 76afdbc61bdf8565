#include "harness/engines/history/chains.h"

#include <algorithm>
#include <map>
#include <set>

namespace pixbench {
namespace {

// Every range of gates in a chain is tested, so a creep must exceed a wider margin than a single
// test would need.
constexpr double margins_for_creep = 1.75;
// This limit keeps the search linear in time. A longer creep is reported as several.
constexpr int most_gates_in_creep = 200;

/// Merges gates of the same two commits into one link, which has their mean change.
void pool_repeats(std::vector<Link>& links, const History& history) {
  struct Repeats {
    std::size_t index = 0;
    double count = 0;
    std::set<std::pair<double, double>> measurements;
  };
  std::vector<Link> pooled;
  std::map<std::pair<std::size_t, std::size_t>, Repeats> seen;
  for (const Link& link : links) {
    const HistoryEntry& entry = history.entries[link.entry];
    auto& [index, count, measurements] =
        seen.try_emplace({entry.base_position, entry.position}, Repeats{pooled.size()})
            .first->second;
    // A gate that was merged from shards repeats their verdicts.
    if (link.has_pairs && !measurements.emplace(link.change, link.margin).second) continue;
    if (count == 0) pooled.push_back({link.entry});
    Link& mean = pooled[index];
    mean.change = (count * mean.change + link.change) / (count + 1);
    mean.margin = std::hypot(count * mean.margin, link.margin) / (count + 1);
    mean.accepted |= link.accepted;
    ++count;
  }
  links = std::move(pooled);
}

void chain_links(std::vector<Link>& links, const History& history) {
  std::map<std::string, std::size_t> link_to;
  for (std::size_t i = 0; i < links.size(); ++i) {
    Link& link = links[i];
    const HistoryEntry& entry = history.entries[link.entry];
    if (const auto parent = link_to.find(entry.base_commit); parent != link_to.end())
      link.parent = parent->second;
    link.starts_chain = !link.parent;
    const Link before = link.parent ? links[*link.parent] : Link{};
    link.total_change = before.total_change + link.change;
    link.total_margin = std::hypot(before.total_margin, link.margin);
    // If two links end at the same commit, prefer the one that continues a chain.
    if (link.parent || !link_to.contains(entry.commit)) link_to[entry.commit] = i;
  }
}

double least_change(const PairedChange& creep) {
  return creep.change - margins_for_creep * creep.margin;
}

bool is_creep(const PairedChange& stretch) {
  return stretch.change > least_slowdown() && least_change(stretch) > 0;
}

/// Adds the gate before a stretch of gates to it.
void extend_back(PairedChange& stretch, const Link& link) {
  if (stretch.gates++ == 0) stretch.last = link.entry;
  stretch.first = link.entry;
  stretch.change += link.change;
  stretch.margin = std::sqrt(stretch.margin * stretch.margin + link.margin * link.margin);
  if (link.accepted) stretch.accepted_change += link.change;
}

/// Among the ranges of gates that end at link `last`, returns the one with the strongest evidence
/// of a slowdown, if any shows one. A gate that shows one alone is part of no longer range.
std::optional<PairedChange> creep_up_to(const std::vector<Link>& links, std::size_t last) {
  std::optional<PairedChange> best;
  PairedChange stretch;
  for (std::optional<std::size_t> at = last; at && stretch.gates < most_gates_in_creep;
       at = links[*at].parent) {
    PairedChange alone;
    extend_back(alone, links[*at]);
    if (is_creep(alone)) return at == last ? alone : best;
    extend_back(stretch, links[*at]);
    if (is_creep(stretch) && (!best || least_change(stretch) > least_change(*best))) best = stretch;
  }
  return best;
}

bool was_undone(const PairedChange& creep, std::size_t last, const std::vector<Link>& links,
                const History& history) {
  std::vector<bool> follows(links.size());
  follows[last] = true;
  bool is_on_branch = !history.entries[creep.last].abandoned;
  for (std::size_t at = last + 1; at < links.size(); ++at) {
    follows[at] = links[at].parent && follows[*links[at].parent];
    if (!follows[at] || history.entries[links[at].entry].abandoned) continue;
    is_on_branch = true;
    const double left = creep.change + links[at].total_change - links[last].total_change;
    if (left < std::min(least_slowdown(), creep.change / 4)) return true;
  }
  return !is_on_branch;
}

}  // namespace

void find_creeps(Series& series, const History& history) {
  pool_repeats(series.links, history);
  chain_links(series.links, history);
  series.can_tell |= !series.links.empty();
  std::vector<std::pair<PairedChange, std::size_t>> found;
  for (std::size_t last = 0; last < series.links.size(); ++last) {
    if (const auto creep = creep_up_to(series.links, last)) found.emplace_back(*creep, last);
  }
  // Of ranges that overlap, the one with the strongest evidence is kept.
  std::ranges::stable_sort(found, std::greater(),
                           [](const auto& each) { return least_change(each.first); });
  for (auto& [creep, last] : found) {
    const auto overlaps = [&, &creep = creep](const PairedChange& other) {
      return other.first <= creep.last && creep.first <= other.last;
    };
    if (std::ranges::any_of(series.creeps, overlaps)) continue;
    creep.undone = was_undone(creep, last, series.links, history);
    series.creeps.push_back(creep);
  }
}

std::optional<PairedChange> paired_change_over(const Step& step, const Series& series,
                                               const History& history) {
  const std::vector<Link>& links = series.links;
  const std::size_t good = history.position_of(step.surely_before);
  const std::size_t bad = history.position_of(step.surely_after);
  const auto last = std::ranges::lower_bound(
      links, bad, {}, [&](const Link& link) { return history.position_of(link.entry); });
  if (last == links.end() || good >= bad) return std::nullopt;
  PairedChange stretch;
  for (std::optional<std::size_t> at = last - links.begin(); at; at = links[*at].parent) {
    extend_back(stretch, links[*at]);
    if (history.entries[links[*at].entry].base_position <= good) return stretch;
  }
  return std::nullopt;
}

}  // namespace pixbench
