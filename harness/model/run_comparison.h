#pragma once

// A comparison of stored runs. Every result pointer points into the runs, and is null where there
// is no such result.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/metrics.h"
#include "harness/model/score.h"

namespace pixbench {

/// A file that is to be compared.
struct StoredTimes {
  Run run;
  /// This is set if the file is a score.
  std::optional<ScoreFigures> score;
};

/// The repeats of one label, merged. An ok result's only sample is their geometric mean.
struct LabelledRun {
  std::string label;
  Run run;
  int files = 1;
  /// For each result, the logarithm of its best time in each repeat, or NaN. It may be left empty.
  std::vector<std::vector<double>> repeats;
  /// For each result, the mean of those.
  std::vector<Estimate> means;
  /// This is set if all of the files are scores.
  std::optional<ScoreFigures> score;
  std::optional<double> price;

  [[nodiscard]] std::size_t index_of(const Result& result) const {
    return static_cast<std::size_t>(&result - run.results.data());
  }
};

/// Without repeats, a smaller speed-up than this may well be noise.
inline constexpr double least_lead_of_one_run = 1.15;

/// One time divided by another. It has a 95% interval if both were repeated.
struct SpeedUp {
  double value = 1;
  std::optional<Interval> interval;

  [[nodiscard]] bool is_too_close() const {
    return interval && (*interval)[0] <= 1 && (*interval)[1] >= 1;
  }
  [[nodiscard]] bool may_be_noise() const {
    return interval ? is_too_close() : std::max(value, 1 / value) < least_lead_of_one_run;
  }
};

/// An entry is unset unless both that column and the first have a time.
using SpeedUps = std::vector<std::optional<SpeedUp>>;

/// One variant on one case, in each run.
struct ComparedRow {
  /// This comes from the first run that has the variant and case.
  const Result* subject = nullptr;
  /// This holds each run's result, or null unless that result is ok.
  std::vector<const Result*> results;
  /// For each run without an ok result, this says why.
  std::vector<std::string> reasons;
  SpeedUps speed_ups;
};

/// One run's CPU, or one of its devices.
struct Processor {
  std::size_t run = 0;
  /// This is empty for the CPU.
  std::string device_name;
  std::optional<int> device;
  std::string label;
  /// True for OpenCL on a CPU that is listed already. It wins nothing, and only the JSON shows it.
  bool repeats_cpu = false;
};

enum class Cause { unknown, variant, threads, bandwidth, arithmetic };

inline constexpr std::array<const char*, 5> cause_names{"unknown", "variant", "threads",
                                                        "bandwidth", "arithmetic"};

/// Why the fastest processor of a case beat the next.
struct Win {
  std::size_t winner = 0;
  std::size_t runner_up = 0;
  SpeedUp lead;
  Cause cause = Cause::unknown;
  /// The figures that point to the cause, as a clause. It is empty if the lead may be noise.
  std::string evidence;
};

/// The fastest ok variant of each processor on one case.
struct BestRow {
  const Result* subject = nullptr;
  /// This identifies the case's input and parameters, and ignores its threads.
  std::string pixels;
  /// True if no case with the same `pixels` has more threads. Devices appear only in such rows.
  bool most_threads = false;
  std::vector<const Result*> results;
  /// All of each processor's ok results on the case.
  std::vector<std::vector<const Result*>> candidates;
  SpeedUps speed_ups;
  /// This is unset unless two processors have a time.
  std::optional<Win> win;
};

/// The geometric mean of a processor's speed-ups over the first processor, on the cases that both
/// ran.
struct MeanSpeedUp : SpeedUp {
  int cases = 0;
  /// The speed-up divided by the ratio of the prices, if both have one.
  std::optional<SpeedUp> for_money;
  std::optional<double> with_transfers;
  /// This counts the cases in which the two processors had different fastest variants. It stays 0
  /// between a CPU and a device.
  int other_winners = 0;
};

struct SummaryRow {
  /// This says which cases the row covers.
  std::string name;
  std::vector<MeanSpeedUp> means;
};

/// The processor that beats every other on the cases that they share, and the runner-up.
struct Fastest {
  std::size_t winner = 0;
  std::size_t runner_up = 0;
  MeanSpeedUp mean;
  /// This says which cases the mean covers.
  std::string name;
};

struct ScalePoint {
  /// This is a number of threads or of pixels.
  double amount = 0;
  /// This is the speed-up over the fewest threads, or megapixels per second.
  double value = 0;
};

struct Scaling {
  std::string name;
  /// There is one curve for each processor.
  std::vector<std::vector<ScalePoint>> curves;
};

struct Difference {
  std::string name;
  /// There is one value for each run.
  std::vector<std::string> values;
};

/// Results that one run lacks for one reason.
struct Unmatched {
  std::size_t run = 0;
  std::string reason;
  std::vector<std::string> names;
};

struct RunComparison {
  const std::vector<LabelledRun>& runs;
  /// Why no two runs can be compared, or empty.
  std::string nothing_in_common;
  std::vector<ComparedRow> rows;
  std::vector<Processor> processors;
  std::vector<BestRow> best;
  std::vector<SummaryRow> summary;
  std::optional<Fastest> fastest;
  std::vector<Scaling> by_threads;
  std::vector<Scaling> by_size;
  std::vector<Difference> differences;
  std::vector<Unmatched> unmatched;
  /// These are what a reader must know before trusting the numbers.
  std::vector<std::string> cautions;

  [[nodiscard]] const LabelledRun& run_of(std::size_t processor) const {
    return runs[processors[processor].run];
  }

  /// Returns the numbers of the processors that are hardware of their own. The first one always is.
  [[nodiscard]] std::vector<std::size_t> distinct_processors() const {
    std::vector<std::size_t> numbers;
    for (std::size_t index = 0; index < processors.size(); ++index) {
      if (!processors[index].repeats_cpu) numbers.push_back(index);
    }
    return numbers;
  }
};

/// Returns the case's label, or the benchmark's name for an unchecked result.
inline const std::string& case_name(const Result& result) {
  return result.case_label.empty() ? result.variant : result.case_label;
}

}  // namespace pixbench
