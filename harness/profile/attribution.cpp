#include "harness/profile/attribution.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace pixbench {
namespace {

constexpr double least_share_noted = 0.05;

double working_wall_s(const TimedStacks& stacks) {
  double sum = 0;
  for (const auto& [stack, seconds] : stacks.seconds) sum += seconds;
  return sum;
}

double waiting_per_call_s(const TimedStacks& stacks) {
  return std::max(0.0, stacks.wall_s - working_wall_s(stacks)) / stacks.calls;
}

std::vector<std::string> path_of(const Stack& stack, const Naming& naming) {
  std::vector<std::string> path;
  for (const Location* location : stack) {
    const std::vector<std::string> frames = naming.frames_of(*location);
    path.insert(path.end(), frames.begin(), frames.end());
  }
  // A wrapper has the name of what it calls, and recursion is easier to read as one frame.
  path.erase(std::unique(path.begin(), path.end()), path.end());
  return path;
}

template <class Key, class Time>
std::vector<Time> greatest_first(const std::map<Key, Time>& times) {
  std::vector<Time> sorted;
  sorted.reserve(times.size());
  for (const auto& [key, time] : times) sorted.push_back(time);
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const Time& a, const Time& b) { return a.seconds > b.seconds; });
  return sorted;
}

}  // namespace

std::vector<std::string> Naming::frames_of(const Location& location) const {
  const auto other_name = renamed.find(location.symbol);
  std::vector<std::string> frames{other_name != renamed.end() ? other_name->second
                                                              : location.symbol->name};
  if (shows_inlined)
    frames.insert(frames.end(), location.source.inlined.begin(), location.source.inlined.end());
  return frames;
}

std::size_t charged_frame(const Stack& stack) {
  for (std::size_t index = stack.size(); index-- > 0;) {
    if (!stack[index]->symbol->is_runtime || !stack[index]->source.inlined.empty()) return index;
  }
  return stack.size() - 1;
}

std::map<std::string, double> seconds_by_function(const TimedStacks& stacks, const Naming& naming) {
  std::map<std::string, double> sums{{waiting_name, waiting_per_call_s(stacks)}};
  for (const auto& [stack, seconds] : stacks.seconds)
    sums[naming.function_of(*stack[charged_frame(stack)])] += seconds / stacks.calls;
  return sums;
}

std::vector<FunctionTime> function_times(const TimedStacks& stacks) {
  const Naming naming;
  std::map<std::string, FunctionTime> times;
  for (const auto& [stack, seconds] : stacks.seconds) {
    const std::size_t charged = charged_frame(stack);
    std::set<std::string> counted;
    for (std::size_t index = 0; index <= charged; ++index) {
      const Symbol& symbol = *stack[index]->symbol;
      if (symbol.is_runtime && index < charged) continue;
      for (const std::string& name : naming.frames_of(*stack[index])) {
        FunctionTime& time = times[name];
        time.name = name;
        if (symbol.binary != nullptr) time.file = symbol.binary->file_name();
        if (counted.insert(name).second) time.with_callees_s += seconds / stacks.calls;
      }
    }
    times[naming.function_of(*stack[charged])].seconds += seconds / stacks.calls;
  }
  if (const double waiting_s = waiting_per_call_s(stacks); waiting_s > 0)
    times[waiting_name] = {waiting_name, "", waiting_s, waiting_s};
  return greatest_first(times);
}

std::vector<LineTime> line_times(const TimedStacks& stacks) {
  std::map<std::pair<std::string, int>, LineTime> times;
  for (const auto& [stack, seconds] : stacks.seconds) {
    const Location& location = *stack[charged_frame(stack)];
    const SourcePlace& source = location.source;
    if (source.file.empty()) continue;
    const LineTime blank{source.file, source.line, Naming().function_of(location)};
    times.try_emplace({source.file, source.line}, blank).first->second.seconds +=
        seconds / stacks.calls;
  }
  return greatest_first(times);
}

std::vector<CallNode> call_tree(const TimedStacks& stacks, const TimedStacks* base,
                                const Naming& naming, double least_share) {
  // The order of the paths puts each node before its callees.
  std::map<std::vector<std::string>, CallNode> nodes;
  const auto add_side = [&](const TimedStacks& side, double CallNode::*time) {
    nodes[{waiting_name}].*time = waiting_per_call_s(side);
    for (const auto& [stack, seconds] : side.seconds) {
      for (std::vector<std::string> path = path_of(stack, naming); !path.empty(); path.pop_back())
        nodes[path].*time += seconds / side.calls;
    }
  };
  add_side(stacks, &CallNode::seconds);
  if (base != nullptr) add_side(*base, &CallNode::base_s);

  std::vector<CallNode> tree;
  for (const auto& [path, node] : nodes) {
    if (std::max(node.seconds, node.base_s) > least_share * stacks.wall_s / stacks.calls)
      tree.push_back({static_cast<int>(path.size()) - 1, path.back(), node.seconds, node.base_s});
  }
  return tree;
}

double share_with_lines(const TimedStacks& stacks) {
  double with_lines_s = 0;
  for (const auto& [stack, seconds] : stacks.seconds) {
    if (!stack[charged_frame(stack)]->source.file.empty()) with_lines_s += seconds;
  }
  return with_lines_s > 0 ? with_lines_s / working_wall_s(stacks) : 0;
}

std::string hottest_flags(const TimedStacks& stacks) {
  std::map<std::string_view, double> sums;
  for (const auto& [stack, seconds] : stacks.seconds) {
    const std::string_view producer = stack[charged_frame(stack)]->source.producer;
    if (const std::size_t flags = producer.find(" -"); flags != std::string_view::npos)
      sums[producer.substr(flags + 1)] += seconds;
  }
  return std::string(greatest_of(sums).first);
}

std::vector<std::string> missing_symbol_notes(const TimedStacks& stacks) {
  std::map<std::string, double> unnamed_s;
  for (const auto& [stack, seconds] : stacks.seconds) {
    const Symbol& symbol = *stack[charged_frame(stack)]->symbol;
    if (!symbol.has_name) unnamed_s[symbol.binary->file_name()] += seconds;
  }
  std::vector<std::string> notes;
  for (const auto& [file, seconds] : unnamed_s) {
    if (seconds < least_share_noted * stacks.wall_s) continue;
    notes.push_back(fmt::format(
        "{0} is stripped, so its functions are shown as offsets. For names, build it without strip "
        "or -s, or install its debug symbols. With an unstripped copy, 'addr2line -Cfe {0} OFFSET' "
        "names one.",
        file));
  }
  return notes;
}

}  // namespace pixbench
