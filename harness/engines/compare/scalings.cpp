#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/base/knob_text.h"
#include "harness/base/param_text.h"
#include "harness/engines/compare/stages.h"
#include "harness/model/metrics.h"

namespace pixbench {
namespace {

/// Gathers curves by a key, in the order in which the keys first appear.
class Curves {
 public:
  explicit Curves(std::size_t processors) : processors_(processors) {}

  void add(const std::string& key, const std::string& name, std::size_t processor,
           ScalePoint point) {
    const auto [known, is_new] = index_of_.emplace(key, all_.size());
    if (is_new) all_.push_back({name, std::vector<std::vector<ScalePoint>>(processors_)});
    all_[known->second].curves[processor].push_back(point);
  }

  /// Sorts each curve by amount, and keeps the highest value for each amount. Curves with fewer
  /// than two points are dropped.
  std::vector<Scaling> finish() {
    for (Scaling& scaling : all_) {
      for (std::vector<ScalePoint>& curve : scaling.curves) {
        std::sort(curve.begin(), curve.end(), [](ScalePoint a, ScalePoint b) {
          return std::pair(a.amount, b.value) < std::pair(b.amount, a.value);
        });
        curve.erase(std::unique(curve.begin(), curve.end(),
                                [](ScalePoint a, ScalePoint b) { return a.amount == b.amount; }),
                    curve.end());
        if (curve.size() < 2) curve.clear();
      }
    }
    std::erase_if(all_, [](const Scaling& each) {
      return std::all_of(each.curves.begin(), each.curves.end(),
                         [](const auto& curve) { return curve.empty(); });
    });
    return std::move(all_);
  }

 private:
  std::size_t processors_;
  std::map<std::string, std::size_t> index_of_;
  std::vector<Scaling> all_;
};

/// Returns the case's name without its threads, and without its size unless `with_size` is set.
std::string family_name(const Result& result, bool with_size) {
  std::string name = fmt::format("{}/{}", result.algorithm, type_name(result.shape.type));
  if (with_size) name += fmt::format("/{}x{}", result.shape.width, result.shape.height);
  if (result.shape.planes > 1 && (with_size || !result.volume))
    name += fmt::format("/planes={}", result.shape.planes);
  for (const auto& [param, value] : result.params) {
    if (std::count(result.changed_params.begin(), result.changed_params.end(), param) > 0)
      name += fmt::format("/{}={}", param, param_text(value));
  }
  name += "/" + result.dataset;
  if (result.ranks) name += fmt::format("/ranks={}", *result.ranks);
  if (result.isa_asked) name += "/isa=" + *result.isa_asked;
  name += knobs_text(result.knobs_asked, "/");
  return result.cache == "warm" || result.device ? name : name + "/cache=" + result.cache;
}

}  // namespace

void find_scalings(RunComparison& comparison) {
  Curves by_threads(comparison.processors.size());
  Curves by_size(comparison.processors.size());
  for (const BestRow& row : comparison.best) {
    const Result& subject = *row.subject;
    if (subject.case_label.empty()) continue;
    const std::string sized = family_name(subject, true);
    const std::string unsized = family_name(subject, false);
    for (std::size_t processor = 0; processor < row.results.size(); ++processor) {
      const Result* result = row.results[processor];
      if (result == nullptr) continue;
      const double rate = metrics_of(*result).megapixels_per_s;
      if (result->threads && !is_across_threads(comparison)) {
        // Count the threads available, not those used: a variant that uses only one has not scaled.
        const int threads = result->threads == all_threads
                                ? comparison.run_of(processor).run.machine.cores
                                : *result->threads;
        by_threads.add(row.pixels + sized, sized, processor, {static_cast<double>(threads), rate});
      }
      if (row.most_threads) {
        by_size.add(
            fmt::format("{} {} {}", unsized, subject.revision, subject.threads.value_or(-1)),
            unsized, processor, {subject.pixels(), rate});
      }
    }
  }
  comparison.by_size = by_size.finish();
  comparison.by_threads = by_threads.finish();
  for (Scaling& scaling : comparison.by_threads) {
    for (std::vector<ScalePoint>& curve : scaling.curves) {
      for (auto point = curve.rbegin(); point != curve.rend(); ++point)
        point->value /= curve.front().value;
    }
  }
}

}  // namespace pixbench
