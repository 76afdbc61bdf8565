#pragma once

// Reads the loops that a generator's own schedule gave one definition.

#include <functional>
#include <map>
#include <string>

#include "harness/generator/stages.h"

namespace pixbench::generator {

/// Takes the name of a directive that a schedule file cannot hold.
using Omit = std::function<void(const std::string&)>;

struct OwnLoops {
  /// This has no prefetches, since those name other stages.
  schedules::Loops loops;
  /// Maps the generator's name for each final loop to its name in `loops`.
  std::map<std::string, std::string> names;
};

/// The loops are named for their roles, as a search's own are, so that its edits can keep the sites
/// of other stages. The innermost serial loop of an axis has the axis's name, those outside it `xo`
/// or `yo`, and those that are vectorised or unrolled end in `i`.
OwnLoops read_loops(const Halide::Internal::StageSchedule& own, const schedules::Stage& stage,
                    const schedules::Definition& definition, const CaseSizes& sizes,
                    const Omit& omit);

}  // namespace pixbench::generator
