#pragma once

// Tracks the loops that enclose each stage, which determine where a schedule may place it.

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

enum class LoopKind { serial, parallel, unrolled, vectorized, gpu_block, gpu_thread };

/// A loop at which another stage could be computed.
struct Site {
  std::string stage;
  std::size_t definition = 0;
  std::string loop;
  LoopKind kind = LoopKind::serial;

  /// Returns a name such as `output.y` or `grid.update1.y`.
  [[nodiscard]] std::string name() const;
};

/// Outermost first.
using Sites = std::vector<Site>;

Sites::const_iterator find_site(const Sites& sites, const std::string& name);
bool contains(const Names& names, const std::string& name);

/// Throws `InputError` unless the name can stand in C++. `kind` says what it names.
void require_identifier(const std::string& kind, const std::string& name);

using LoopStep = std::variant<Split, Fuse>;

/// Returns the splits and the fuses in the order in which they apply.
std::vector<LoopStep> steps_of(const Loops& loops);

/// Returns the loops after splitting, fusing and reordering, innermost first. Throws `InputError`.
Names final_loops(const Definition& definition, const Loops& loops);

/// Takes a pipeline's stages from the last to the first, since consumers decide where their
/// producers can go.
class Nest {
 public:
  /// The loops that enclose every use of the stage. All its consumers must have been added.
  [[nodiscard]] Sites sites_for(const Stage& stage) const;
  /// A null `schedule` means that the stage is inlined. Throws `InputError`.
  void add(const Stage& stage, const StageSchedule* schedule);

 private:
  void use(const std::string& stage, const Sites& around);

  std::map<std::string, Sites> around_uses_;
};

/// Returns the stage's entry in the schedule. If it has none, returns null when the stage can be
/// inlined, and otherwise a default entry that computes it at root.
const StageSchedule* entry_for(const Schedule& schedule, const Stage& stage);

/// Throws `InputError`, which names what is unknown and lists the choices.
void validate(const Schedule& schedule, const Outline& unwrapped);

}  // namespace pixbench::schedules
