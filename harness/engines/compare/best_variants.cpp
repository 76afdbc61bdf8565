#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/compare/speed_ups.h"
#include "harness/engines/compare/stages.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"

namespace pixbench {
namespace {

struct ProcessorResult {
  std::size_t processor;
  const Result* result;
  std::size_t pixels_number;
};

std::size_t processor_index_of(RunComparison& comparison, std::size_t run, const Result& result) {
  std::vector<Processor>& all = comparison.processors;
  bool has_cpu = false;
  // The processors of the current run are the last ones.
  for (std::size_t index = all.size(); index-- > 0 && all[index].run == run;) {
    if (all[index].device == result.device && all[index].device_name == result.device_name)
      return index;
    has_cpu |= !all[index].device;
  }
  std::string label = comparison.runs[run].label;
  if (result.device) label += result.device_is_cpu ? " OpenCL on CPU" : " GPU";
  if (result.device > 0) label += fmt::format(" {}", *result.device);
  all.push_back({run, result.device_name, result.device, label, result.device_is_cpu && has_cpu});
  return all.size() - 1;
}

/// Returns every ok result with its processor. Each run's CPU comes before its devices.
std::vector<ProcessorResult> processor_results_of(RunComparison& comparison, Matcher& matcher) {
  std::vector<ProcessorResult> timed_results;
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    for (const bool on_device : {false, true}) {
      for (const Result& result : comparison.runs[run].run.results) {
        if (result.outcome.ok() && result.reference != "none" &&
            result.device.has_value() == on_device)
          timed_results.push_back({processor_index_of(comparison, run, result), &result,
                                   matcher.add(pixels_key(result), result)});
      }
    }
  }
  return timed_results;
}

/// Returns the sort key of a row. An MPI job's threads may span several machines, so jobs get
/// negative keys, one for each number of ranks. They therefore come last in the summary.
int thread_rank(const Result& result) {
  if (result.ranks) return -*result.ranks;
  return result.threads == all_threads ? std::numeric_limits<int>::max()
                                       : result.threads.value_or(0);
}

std::vector<BestRow> best_rows(const std::vector<ProcessorResult>& timed_results,
                               const std::vector<std::string>& classes, std::size_t processors) {
  std::vector<std::vector<BestRow>> groups;
  std::map<std::string, std::size_t> group_of;
  const auto group_for = [&](const ProcessorResult& timed) -> std::vector<BestRow>& {
    const auto [known, is_new] = group_of.emplace(classes[timed.pixels_number], groups.size());
    return is_new ? groups.emplace_back() : groups[known->second];
  };
  const auto new_row = [&](const ProcessorResult& timed) {
    return BestRow{timed.result, classes[timed.pixels_number], true,
                   std::vector<const Result*>(processors),
                   std::vector<std::vector<const Result*>>(processors)};
  };
  const auto offer = [](BestRow& row, const ProcessorResult& timed) {
    const Result*& best = row.results[timed.processor];
    row.candidates[timed.processor].push_back(timed.result);
    if (best == nullptr || best_s(*timed.result) < best_s(*best)) best = timed.result;
  };
  for (const ProcessorResult& timed : timed_results) {
    if (timed.result->device) continue;
    std::vector<BestRow>& group = group_for(timed);
    auto row = std::find_if(group.begin(), group.end(), [&](const BestRow& each) {
      return execution_key(*each.subject) == execution_key(*timed.result);
    });
    offer(row == group.end() ? group.emplace_back(new_row(timed)) : *row, timed);
  }
  for (std::vector<BestRow>& group : groups) {
    std::stable_sort(group.begin(), group.end(), [](const BestRow& a, const BestRow& b) {
      return thread_rank(*a.subject) < thread_rank(*b.subject);
    });
    for (BestRow& row : group)
      row.most_threads =
          !row.subject->ranks && thread_rank(*row.subject) == thread_rank(*group.back().subject);
  }
  for (const ProcessorResult& timed : timed_results) {
    if (!timed.result->device) continue;
    std::vector<BestRow>& group = group_for(timed);
    if (std::none_of(group.begin(), group.end(), std::mem_fn(&BestRow::most_threads)))
      group.push_back(new_row(timed));
    for (BestRow& row : group) {
      if (row.most_threads) offer(row, timed);
    }
  }
  std::vector<BestRow> rows;
  for (std::vector<BestRow>& group : groups)
    std::move(group.begin(), group.end(), std::back_inserter(rows));
  return rows;
}

/// Leaves the interval and the prices to `add_error`, since most means are only for ranking.
MeanSpeedUp mean_speed_up(const std::vector<const BestRow*>& rows, std::size_t processor,
                          std::size_t over) {
  const auto whole_s = [](const Result& result) {
    return metrics_of(result).with_transfers_s.value_or(best_s(result));
  };
  MeanSpeedUp mean;
  double sum = 0;
  double sum_with_transfers = 0;
  bool has_transfers = false;
  for (const BestRow* row : rows) {
    const Result* first = row->results[over];
    const Result* own = row->results[processor];
    if (first == nullptr || own == nullptr) continue;
    ++mean.cases;
    sum += std::log(best_s(*first) / best_s(*own));
    sum_with_transfers += std::log(whole_s(*first) / whole_s(*own));
    has_transfers |= first->device || own->device;
    if (first->device.has_value() == own->device.has_value() && first->variant != own->variant)
      ++mean.other_winners;
  }
  if (mean.cases > 0) mean.value = std::exp(sum / mean.cases);
  if (has_transfers) mean.with_transfers = std::exp(sum_with_transfers / mean.cases);
  return mean;
}

void add_error(MeanSpeedUp& mean, const RunComparison& comparison,
               const std::vector<const BestRow*>& rows, std::size_t processor, std::size_t over) {
  if (mean.cases == 0) return;
  ResultsOfRun first{comparison.run_of(over)};
  ResultsOfRun own{comparison.run_of(processor)};
  for (const BestRow* row : rows) {
    if (row->results[over] == nullptr || row->results[processor] == nullptr) continue;
    first.results.push_back(row->results[over]);
    own.results.push_back(row->results[processor]);
  }
  if (processor != over) mean.interval = speed_up_between(first, own).interval;
  if (!first.run.price || !own.run.price) return;
  const double cheaper = *first.run.price / *own.run.price;
  SpeedUp for_money{mean.value * cheaper};
  if (const auto& interval = mean.interval)
    for_money.interval = {(*interval)[0] * cheaper, (*interval)[1] * cheaper};
  mean.for_money = for_money;
}

/// Returns the processor whose narrowest lead over any other is the widest.
std::optional<Fastest> fastest_among(const std::vector<const BestRow*>& rows,
                                     const std::string& name,
                                     const std::vector<std::size_t>& processors) {
  std::optional<Fastest> best;
  const auto consider = [&](std::size_t winner) {
    std::optional<Fastest> narrowest;
    for (const std::size_t other : processors) {
      const MeanSpeedUp mean = mean_speed_up(rows, winner, other);
      if (other != winner && mean.cases > 0 && (!narrowest || mean.value < narrowest->mean.value))
        narrowest = {winner, other, mean, name};
    }
    if (narrowest && (!best || narrowest->mean.value > best->mean.value)) best = narrowest;
  };
  const auto leads_by_over = [&](std::size_t processor, std::size_t other, double lead) {
    const MeanSpeedUp mean = mean_speed_up(rows, processor, other);
    return mean.cases == 0 || mean.value > lead;
  };
  const auto has_times = [&](std::size_t processor) {
    return mean_speed_up(rows, processor, processor).cases > 0;
  };
  // Starting with the likely winner rules most others out in one step, and so avoids trying every
  // pair.
  std::size_t likely = 0;
  for (const std::size_t processor : processors) {
    if (has_times(processor) && leads_by_over(processor, likely, 1)) likely = processor;
  }
  consider(likely);
  for (const std::size_t processor : processors) {
    if (has_times(processor) && (!best || leads_by_over(processor, best->winner, best->mean.value)))
      consider(processor);
  }
  return best;
}

/// Computes one mean for each number of threads, since a machine may be the fastest with all its
/// threads and not with one.
void summarise_best(RunComparison& comparison) {
  std::map<int, std::vector<const BestRow*>, std::greater<>> by_threads;
  for (const BestRow& row : comparison.best) by_threads[thread_rank(*row.subject)].push_back(&row);
  for (const auto& [rank, rows] : by_threads) {
    const std::optional<int> threads = rows.front()->subject->threads;
    SummaryRow& row = comparison.summary.emplace_back();
    row.name = !threads || is_across_threads(comparison)
                   ? "all cases"
                   : (threads == all_threads ? "all threads" : counted(*threads, "thread"));
    if (rank < 0) row.name = counted(-rank, "rank");
    for (std::size_t processor = 0; processor < comparison.processors.size(); ++processor)
      add_error(row.means.emplace_back(mean_speed_up(rows, processor, 0)), comparison, rows,
                processor, 0);
    if (comparison.fastest) continue;
    comparison.fastest = fastest_among(rows, row.name, comparison.distinct_processors());
    if (std::optional<Fastest>& fastest = comparison.fastest)
      add_error(fastest->mean, comparison, rows, fastest->winner, fastest->runner_up);
  }
}

}  // namespace

void find_best_variants(RunComparison& comparison) {
  Matcher matcher;
  const std::vector<ProcessorResult> timed_results = processor_results_of(comparison, matcher);
  comparison.best = best_rows(timed_results, matcher.classes(), comparison.processors.size());
  for (BestRow& row : comparison.best) {
    row.speed_ups = speed_ups_of(row.results, [&](std::size_t processor) -> const LabelledRun& {
      return comparison.run_of(processor);
    });
  }
  summarise_best(comparison);
}

}  // namespace pixbench
