#pragma once

// A score: the geometric mean of the pixel rates of fixed cases, with its error.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "harness/model/run.h"
#include "harness/stats/repeats.h"

namespace pixbench {

/// A result of a score has one sample for each round. A batch is this many rounds in a row.
inline constexpr int rounds_per_batch = 2;

/// A score is fit to quote only if its interval reaches no further than this share on either side.
inline constexpr double widest_quoted_margin = 0.05;

/// A rate in megapixels per second, and its 95% interval.
struct Figure {
  double score = 0;
  Interval interval{};

  [[nodiscard]] double margin() const { return interval[1] / score - 1; }
};

/// The score on one thread, on all threads or on a GPU.
struct ScorePart : Figure {
  /// Why it is not fit to quote, or empty.
  std::string doubt;
  /// Hashes of the cases with their input pixels, and of the variants' sources.
  std::string cases;
  std::string kernels;
  /// The score of each batch, in order.
  std::vector<double> batches;
  std::map<std::string, Figure> groups;
  std::map<std::string, Figure> algorithms;
};

/// One pass over all cases under continuous load.
struct Cycle {
  double end_s = 0;
  double score = 0;
  std::optional<double> joules_per_megapixel;
};

struct SustainedLoad {
  std::vector<Cycle> cycles;
  /// The rate at the end divided by that at the start, and its 95% interval.
  double ratio = 1;
  Interval interval{};
  bool slows = false;
  std::optional<double> joules_per_megapixel;
};

/// The keys of `ScoreFigures::parts`, which are fields of the file, with their names in reports.
inline const std::vector<std::pair<std::string, std::string>> score_parts{
    {"one_thread", "one thread"}, {"all_threads", "all threads"}, {"gpu", "GPU"}};

/// What a `score.json` has beyond a `results.json`.
struct ScoreFigures {
  int version = 0;
  /// False if the cases are the user's own.
  bool standard = true;
  /// This is empty if any variant failed.
  std::map<std::string, ScorePart> parts;
  /// These have the same keys.
  std::map<std::string, SustainedLoad> sustained;
};

struct Score {
  Run run;
  ScoreFigures figures;
};

/// Returns the logarithm of each batch's best time, for an ok result of a score.
std::vector<double> batch_logarithms(const Result& result);

/// Returns the figure of rates whose logarithms are given for each batch.
Figure figure_of(std::span<const double> logarithms, double shared_error);

void write_score(const std::filesystem::path& file, const Score& score);

/// Returns nothing for the JSON of a run that is no score. Throws `InputError`.
std::optional<ScoreFigures> score_figures_from_json(const nlohmann::json& in);

}  // namespace pixbench
