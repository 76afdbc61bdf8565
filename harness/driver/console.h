#pragma once

// Progress, notices and warnings, all on standard error.

#include <string>

#include "harness/system/stopwatch.h"

namespace pixbench {

/// None of these fails if standard error has gone, as after a hang-up.
void print_line(const std::string& text);
void print_note(const std::string& text);
void print_warning(const std::string& text);

/// One line that rewrites itself on a terminal, and a line now and then in a log.
class Progress {
 public:
  /// The steps' weights add up to `total_weight`.
  Progress(std::size_t steps, double total_weight, double seconds_between_log_lines);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin_step(const std::string& label, double weight);

 private:
  std::size_t steps_;
  double total_weight_;
  double log_interval_s_;
  std::size_t begun_ = 0;
  double begun_weight_ = 0;
  double next_line_s_ = 0;
  Stopwatch elapsed_;
};

}  // namespace pixbench
