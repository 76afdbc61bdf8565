#include "harness/cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

const char* erase_line() { return on_terminal() ? "\r\x1b[K" : ""; }

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_line(const std::string& text) {
  std::fprintf(stderr, "%s%s\n", erase_line(), printable(text).c_str());
}

void print_note(const std::string& text) { print_line("note: " + text); }

void print_warning(const std::string& text) { print_line("warning: " + text); }

void ConsoleProgress::begin_phase(std::size_t steps, double total_weight) {
  *this = ConsoleProgress(log_interval_s_);
  steps_ = steps;
  total_weight_ = total_weight;
  next_line_s_ = on_terminal() ? 0 : log_interval_s_;
}

void ConsoleProgress::end_phase() { std::fputs(erase_line(), stderr); }

void ConsoleProgress::begin_step(const std::string& label, double weight) {
  const double now = elapsed_.seconds();
  ++begun_;
  if (now >= next_line_s_) {
    const std::string left =
        begun_weight_ < total_weight_ / 100
            ? ""
            : ", about " + duration_text(now * (total_weight_ / begun_weight_ - 1)) + " left";
    const std::string line = printable(fmt::format("[{}/{}{}] {}", begun_, steps_, left, label));
    if (on_terminal()) {
      std::fprintf(stderr, "%s%s", erase_line(), line.substr(0, terminal_columns() - 1).c_str());
    } else {
      print_line(line);
    }
    next_line_s_ = now + (on_terminal() ? 0.05 : log_interval_s_);
  }
  begun_weight_ += weight;
}

}  // namespace pixbench
