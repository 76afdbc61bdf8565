#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/compare/speed_ups.h"
#include "harness/engines/compare/stages.h"
#include "harness/model/matching.h"

namespace pixbench {
namespace {

// Memory is taken to limit a variant that runs at this share of the floor, or more.
constexpr double memory_bound_share = 0.5;

/// The fastest processor of one case, and the next. Each function returns the evidence for one
/// cause, or nothing if that does not account for most of the lead.
class WinCauses {
 public:
  WinCauses(const RunComparison& comparison, const BestRow& row, const Win& win,
            const BestRow* on_one_thread)
      : comparison_(comparison),
        row_(row),
        win_(win),
        on_one_thread_(on_one_thread),
        winner_(*row.results[win.winner]),
        loser_(*row.results[win.runner_up]) {}

  [[nodiscard]] std::string variant() const {
    const Result* same = winner_with_losers_variant();
    if (!has_one_kind_of_device() || same == nullptr || winner_.variant == loser_.variant)
      return "";
    const double factor = best_s(loser_) / best_s(*same);
    if (accounts_for_lead(factor)) return "";
    return fmt::format("it ran {}; with the other's {} its speed-up is {}×",
                       without_algorithm(winner_.variant), without_algorithm(loser_.variant),
                       three_digits(factor));
  }

  /// Without a variant in common, this is only what is left when no other cause fits.
  [[nodiscard]] std::string unmatched_variant() const {
    if (!has_one_kind_of_device() || winner_with_losers_variant() != nullptr) return "";
    return fmt::format("it ran {}, and not the other's best", without_algorithm(winner_.variant));
  }

  [[nodiscard]] std::string threads() const {
    const int more = winner_.threads_used.value_or(0);
    const int fewer = loser_.threads_used.value_or(more);
    if (more <= fewer || fewer < 1) return "";
    const std::string counts = fmt::format("{} against {}", counted(more, "thread"), fewer);
    if (on_one_thread_ != nullptr && on_one_thread_->results[win_.winner] != nullptr &&
        on_one_thread_->results[win_.runner_up] != nullptr) {
      const double factor = best_s(*on_one_thread_->results[win_.runner_up]) /
                            best_s(*on_one_thread_->results[win_.winner]);
      if (accounts_for_lead(factor)) return "";
      return fmt::format("{}; on one thread its speed-up is {}×", counts, three_digits(factor));
    }
    const bool may_be_memory = is_memory_bound(loser_) && !has_one_cpu();
    return !may_be_memory && accounts_for_lead(1.0 * more / fewer) ? counts : "";
  }

  [[nodiscard]] std::string bandwidth() const {
    if (!is_memory_bound(loser_) || !winner_.floor_s || !loser_.floor_s) return "";
    const double factor = *loser_.floor_s / *winner_.floor_s;
    if (!accounts_for_lead(factor)) return "";
    return fmt::format("it moves these bytes {}× as fast, and the other is at {:.0f}% of its floor",
                       three_digits(factor), 100 * *loser_.floor_s / best_s(loser_));
  }

  [[nodiscard]] std::string arithmetic() const {
    // A machine lists its widest instruction set first.
    const std::vector<std::string>& isas = machine_of(win_.winner).isas;
    if (has_one_cpu() && !is_memory_bound(loser_) && winner_.isa && loser_.isa &&
        std::find(isas.begin(), isas.end(), *winner_.isa) <
            std::find(isas.begin(), isas.end(), *loser_.isa))
      return fmt::format("{} against {} on the same CPU", *winner_.isa, *loser_.isa);
    const double own = peak_of(win_.winner, winner_);
    const double other = peak_of(win_.runner_up, loser_);
    if (!loser_.floor_s || is_memory_bound(loser_) || other <= 0 || !accounts_for_lead(own / other))
      return "";
    return fmt::format("its peak is {}× the other's, which memory does not limit here",
                       three_digits(own / other));
  }

 private:
  /// Returns null if the winner has no time for that variant.
  [[nodiscard]] const Result* winner_with_losers_variant() const {
    for (const Result* each : row_.candidates[win_.winner]) {
      if (each->variant == loser_.variant) return each;
    }
    return nullptr;
  }

  [[nodiscard]] bool has_one_kind_of_device() const {
    return winner_.device.has_value() == loser_.device.has_value();
  }

  [[nodiscard]] bool accounts_for_lead(double factor) const {
    return factor * factor > win_.lead.value;
  }

  static bool is_memory_bound(const Result& result) {
    return result.floor_s.value_or(0) >= memory_bound_share * best_s(result);
  }

  [[nodiscard]] const Machine& machine_of(std::size_t processor) const {
    return comparison_.run_of(processor).run.machine;
  }

  [[nodiscard]] bool has_one_cpu() const {
    return machine_of(win_.winner).cpu == machine_of(win_.runner_up).cpu;
  }

  /// Returns the GFLOP/s of the threads that the result used, or 0 if they were not measured.
  [[nodiscard]] double peak_of(std::size_t processor, const Result& result) const {
    for (const Roof& roof : machine_of(processor).roofs) {
      if (roof.device_name != result.device_name) continue;
      return roof.gigaflops * result.threads_used.value_or(1) / std::max(1, roof.threads);
    }
    return 0;
  }

  const RunComparison& comparison_;
  const BestRow& row_;
  const Win& win_;
  const BestRow* on_one_thread_;
  const Result& winner_;
  const Result& loser_;
};

std::optional<Win> win_of(const RunComparison& comparison, const BestRow& row,
                          const BestRow* on_one_thread) {
  std::vector<std::size_t> order;
  for (const std::size_t index : comparison.distinct_processors()) {
    if (row.results[index] != nullptr) order.push_back(index);
  }
  if (order.size() < 2) return std::nullopt;
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return best_s(*row.results[a]) < best_s(*row.results[b]);
  });
  const auto side = [&](std::size_t processor) {
    return ResultsOfRun{comparison.run_of(processor), {row.results[processor]}};
  };
  Win win{order[0], order[1], speed_up_between(side(order[1]), side(order[0]))};
  if (win.lead.may_be_noise()) return win;
  const WinCauses causes(comparison, row, win, on_one_thread);
  for (const auto& [cause, evidence] : {std::pair(Cause::variant, causes.variant()),
                                        {Cause::threads, causes.threads()},
                                        {Cause::bandwidth, causes.bandwidth()},
                                        {Cause::arithmetic, causes.arithmetic()},
                                        {Cause::variant, causes.unmatched_variant()}}) {
    if (!evidence.empty()) return Win{win.winner, win.runner_up, win.lead, cause, evidence};
  }
  win.evidence = "neither the floor nor the roofline accounts for it";
  return win;
}

}  // namespace

void explain_wins(RunComparison& comparison) {
  std::map<std::string, const BestRow*> on_one_thread;
  for (const BestRow& row : comparison.best) {
    if (row.subject->threads == 1 && !row.subject->ranks) on_one_thread.emplace(row.pixels, &row);
  }
  for (BestRow& row : comparison.best) {
    const auto single = on_one_thread.find(row.pixels);
    row.win = win_of(comparison, row, single == on_one_thread.end() ? nullptr : single->second);
  }
}

}  // namespace pixbench
