// Progress, notes and warnings, all on standard error.

#pragma once

#include <string>

#include "harness/base/stopwatch.h"
#include "harness/measure/progress.h"

namespace pixbench {

/// These functions do not fail if standard error is closed, as it is after a terminal hang-up.
void print_line(const std::string& text);
void print_note(const std::string& text);
void print_warning(const std::string& text);

/// Shows steps as one line that rewrites itself on a terminal, and as an occasional line in a log.
class ConsoleProgress : public Progress {
 public:
  explicit ConsoleProgress(double seconds_between_log_lines = 10)
      : log_interval_s_(seconds_between_log_lines) {}

  void status(const std::string& text) override { print_line(text); }
  void note(const std::string& text) override { print_note(text); }
  void warning(const std::string& text) override { print_warning(text); }

  void begin_phase(std::size_t steps, double total_weight) override;
  void begin_step(const std::string& label, double weight) override;
  void end_phase() override;

 private:
  double log_interval_s_;
  std::size_t steps_ = 0;
  double total_weight_ = 0;
  std::size_t begun_ = 0;
  double begun_weight_ = 0;
  double next_line_s_ = 0;
  Stopwatch elapsed_;
};

}  // namespace pixbench
