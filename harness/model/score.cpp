#include "harness/model/score.h"

#include <algorithm>
#include <cmath>

#include "harness/base/files.h"
#include "harness/model/results_file.h"
#include "harness/model/run_json.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(Figure, score, interval)
PIXBENCH_JSON_STRUCT(ScorePart, score, interval, doubt, cases, kernels, batches, groups, algorithms)
PIXBENCH_JSON_STRUCT(Cycle, end_s, score, joules_per_megapixel)
PIXBENCH_JSON_STRUCT(SustainedLoad, cycles, ratio, interval, slows, joules_per_megapixel)

std::vector<double> batch_logarithms(const Result& result) {
  const std::vector<double>& rounds = result.measured.samples_s;
  std::vector<double> batches;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    if (round % rounds_per_batch == 0) batches.push_back(std::log(rounds[round]));
    batches.back() = std::min(batches.back(), std::log(rounds[round]));
  }
  return batches;
}

Figure figure_of(std::span<const double> logarithms, double shared_error) {
  const Estimate mean = with_shared_error(mean_of(logarithms), shared_error);
  return {std::exp(mean.centre), interval_of(mean).value()};
}

void write_score(const std::filesystem::path& file, const Score& score) {
  Json out = run_to_json(score.run);
  out["version"] = score.figures.version;
  out["standard"] = score.figures.standard;
  for (const auto& [key, name] : score_parts) {
    out[key] = nullptr;
    if (const auto part = score.figures.parts.find(key); part != score.figures.parts.end()) {
      out[key] = part->second;
      out[key]["steady"] = part->second.doubt.empty();
    }
  }
  out["sustained"] = score.figures.sustained;
  write_file(file, json_text(out, 1) + "\n");
}

std::optional<ScoreFigures> score_figures_from_json(const Json& in) {
  if (!in.contains("version") || !in.contains("one_thread")) return std::nullopt;
  ScoreFigures figures{in["version"].get<int>(), in.value("standard", true)};
  for (const auto& [key, name] : score_parts) {
    if (in.value(key, Json()).is_null()) continue;
    const ScorePart& part = figures.parts[key] = in[key].get<ScorePart>();
    if (!is_plausible(part.score) || part.batches.size() < 2 ||
        !std::all_of(part.batches.begin(), part.batches.end(), is_plausible))
      throw InputError(key + " needs a positive score, and one for each of its batches");
  }
  figures.sustained = in.value("sustained", figures.sustained);
  std::erase_if(figures.sustained, [](const auto& load) { return load.second.cycles.empty(); });
  return figures;
}

}  // namespace pixbench
