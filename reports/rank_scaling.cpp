#include "reports/rank_scaling.h"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "harness/base/knob_text.h"
#include "harness/base/param_text.h"
#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/log_plot.h"
#include "reports/result_text.h"

namespace pixbench {
namespace {

using ByRanks = std::map<int, const Result*>;

std::vector<const Result*> timed_jobs(const std::vector<CaseResults>& cases) {
  std::vector<const Result*> jobs;
  for (const CaseResults& each : cases) {
    for (const Result* result : each.results) {
      if (result->ranks && result->outcome.ok()) jobs.push_back(result);
    }
  }
  return jobs;
}

/// Describes an MPI job's variant and case, except its number of ranks and its image size.
std::string job_family(const Result& job) {
  std::string text =
      fmt::format("{}, {}", without_algorithm(job.variant), type_name(job.shape.type));
  if (job.shape.planes > 1) text += ", " + counted(job.shape.planes, "plane");
  for (const auto& [name, value] : job.params)
    text += fmt::format(", {}={}", name, param_text(value));
  if (job.isa_asked) text += ", " + *job.isa_asked;
  text += knobs_text(job.knobs_asked, ", ");
  return fmt::format("{}, {}, {} a rank", text, job.dataset,
                     counted(job.threads_used.value_or(1), "thread"));
}

/// Efficiency is the throughput per rank, divided by that of the job with the fewest ranks.
PageObject rank_scaling(const std::string& title, const ByRanks& jobs) {
  const auto rate = [](const Result* job) { return metrics_of(*job).megapixels_per_s / 1e3; };
  const double rate_of_a_rank = rate(jobs.begin()->second) / jobs.begin()->first;
  LogPlot rates{title, "ranks", "gigapixels/s", {{.hue = 0}, {.hue = 1, .dots = false}}};
  LogPlot efficiencies{title, "ranks", "efficiency, %", rates.traces};
  PageList rows;
  for (const auto& [ranks, job] : jobs) {
    const double x = ranks;
    const double efficiency = 100 * rate(job) / (x * rate_of_a_rank);
    const MetricTexts texts = metric_texts(*job);
    const std::string note =
        fmt::format("{}: {}, {:.0f}% efficient", counted(ranks, "rank"), texts.best, efficiency);
    rates.traces[0].points.push_back({x, rate(job), note});
    rates.traces[1].points.push_back({x, x * rate_of_a_rank});
    efficiencies.traces[0].points.push_back({x, efficiency, note});
    efficiencies.traces[1].points.push_back({x, 100});
    rates.x_names[x] = efficiencies.x_names[x] = std::to_string(ranks);
    rows.emplace_back(
        PageObject{{"ranks", std::to_string(ranks)},
                   {"size", fmt::format("{}x{}", job->shape.width, job->shape.height)},
                   {"best", texts.best},
                   {"rate", three_digits(rate(job))},
                   {"gigaflops", texts.gigaflops},
                   {"efficiency", fmt::format("{:.0f}%", efficiency)}});
  }
  return {{"title", title},
          {"plots", PageList{plot_data(rates), plot_data(efficiencies)}},
          {"rows", rows}};
}

}  // namespace

PageList rank_scalings(const std::vector<CaseResults>& cases) {
  std::map<std::string, ByRanks> families;
  for (const Result* job : timed_jobs(cases)) {
    const Shape& shape = job->shape;
    const std::string family = job_family(*job);
    families[fmt::format("Strong scaling at {}x{}: {}", shape.width, shape.height, family)]
            [*job->ranks] = job;
    // Sizes need not divide evenly, so jobs are grouped by their pixels per rank, to three digits.
    const double share = job->pixels() / *job->ranks;
    families[fmt::format("Weak scaling at {:.3g} megapixels a rank: {}", share / 1e6, family)]
            [*job->ranks] = job;
  }
  PageList scalings;
  for (const auto& [title, jobs] : families) {
    if (jobs.size() > 1) scalings.emplace_back(rank_scaling(title, jobs));
  }
  return scalings;
}

PageList rank_times(const std::vector<CaseResults>& cases) {
  PageList list;
  for (const Result* job : timed_jobs(cases)) {
    PageList ranks;
    for (const RankState& rank : job->job.per_rank) {
      ranks.emplace_back(
          PageObject{{"rank", std::to_string(ranks.size())},
                     {"band", std::to_string(rank.rows)},
                     {"compute", time_text(rank.compute_s)},
                     {"waiting", time_text(rank.waiting_s)},
                     {"memory", three_digits(static_cast<double>(rank.peak_bytes) / 1e6)}});
    }
    list.emplace_back(PageObject{{"case", without_algorithm(job->case_label)},
                                 {"variant", without_algorithm(job->variant)},
                                 {"each_rank", ranks}});
  }
  return list;
}

}  // namespace pixbench
