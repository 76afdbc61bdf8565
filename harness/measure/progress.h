#pragma once

#include <string>

namespace pixbench {

/// Receives what an engine has to say while it works. Engines never print. This base class ignores
/// everything.
class Progress {
 public:
  virtual ~Progress() = default;

  /// Says what the engine is doing.
  virtual void status(const std::string& /*text*/) {}
  /// Reports something that is harmless, but that the user may not expect.
  virtual void note(const std::string& /*text*/) {}
  virtual void warning(const std::string& /*text*/) {}

  /// The weights of the phase's steps add up to `total_weight`. They are used to estimate the time
  /// left.
  virtual void begin_phase(std::size_t /*steps*/, double /*total_weight*/) {}
  virtual void begin_step(const std::string& /*label*/, double /*weight*/) {}
  virtual void end_phase() {}
};

/// Ends its phase when it goes out of scope.
class ProgressPhase {
 public:
  ProgressPhase(Progress& progress, std::size_t steps, double total_weight) : progress_(progress) {
    progress.begin_phase(steps, total_weight);
  }
  ProgressPhase(const ProgressPhase&) = delete;
  ProgressPhase& operator=(const ProgressPhase&) = delete;
  ~ProgressPhase() { progress_.end_phase(); }

 private:
  Progress& progress_;
};

}  // namespace pixbench
