#pragma once

#include <functional>
#include <random>
#include <vector>

#include "harness/driver/commands.h"
#include "harness/gate/contest.h"
#include "harness/system/stopwatch.h"

namespace pixbench {

/// What a gate is to decide, and how it gets its evidence.
struct Agenda {
  /// Without verdicts.
  Gate gate;
  /// Of this shard only.
  std::vector<Contest*> contests;
  /// Those, in all shards, that could raise a false alarm.
  std::int64_t compared = 0;
  /// Runs one fresh pair of processes for the contest of that index.
  std::function<PairResult(std::size_t, std::mt19937_64&)> run_pair;
  /// Told when the gate turns from that contest to the next.
  std::function<void(std::size_t)> leave = [](std::size_t) {};
};

/// Decides every contest, writes the gate's outputs, and returns the exit status. The budget counts
/// from the start of `elapsed`.
int hear(Agenda agenda, const GateCommand& command, const Stopwatch& elapsed);

/// With the threshold and the acceptance that the flags give this variant.
Judgement begin_judgement(const GateCommand& command, const std::string& variant);

/// The command that gates just what `selection` picks, under the judgement's threshold.
std::string rerun_command(const GateCommand& command, const Judgement& judgement,
                          std::vector<std::string> selection);

/// A warning for each `--accept-if-present` that matches none of these names.
std::vector<std::string> void_acceptances(const GateCommand& command,
                                          const std::vector<std::string>& names);

}  // namespace pixbench
