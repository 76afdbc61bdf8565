#include "harness/engines/profile/profile_engine.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/pipelines/recipes.h"
#include "harness/engines/profile/func_profile.h"
#include "harness/measure/cache_check.h"
#include "harness/measure/metadata.h"
#include "harness/model/matching.h"
#include "harness/platform/host.h"
#include "harness/profile/attribution.h"
#include "harness/profile/profiled_runner.h"

namespace pixbench {
namespace {

constexpr double profiled_block_s = 0.025;
constexpr int fewest_profiled_blocks = 2;
constexpr double least_share_in_tree = 0.0005;
constexpr std::size_t most_lines_kept = 200;
// Below this many samples, a share of 10% is uncertain by more than a quarter of itself.
constexpr std::int64_t fewest_useful_samples = 500;

/// Threads that live for one call each are many, so those past the last slot share the slots.
std::vector<double> busy_shares(const TimedStacks& stacks, int threads) {
  std::vector<double> working_s;
  working_s.reserve(stacks.working_s.size());
  for (const auto& [thread, seconds] : stacks.working_s) working_s.push_back(seconds);
  std::sort(working_s.begin(), working_s.end(), std::greater());
  const auto slots = static_cast<std::size_t>(
      std::max(threads, std::min(static_cast<int>(working_s.size()), usable_threads())));
  std::vector<double> shares(slots);
  for (const double seconds : working_s)
    *std::min_element(shares.begin(), shares.end()) += seconds / stacks.wall_s;
  for (double& share : shares) share = std::min(share, 1.0);
  std::sort(shares.begin(), shares.end(), std::greater());
  return shares;
}

void describe_stacks(const TimedStacks& stacks, int threads, Profile& profile) {
  profile.total_s = stacks.wall_s / stacks.calls;
  profile.calls = std::llround(stacks.calls);
  profile.samples = stacks.samples;
  profile.functions = function_times(stacks);
  profile.lines = line_times(stacks);
  profile.lines.resize(std::min(profile.lines.size(), most_lines_kept));
  profile.call_tree = call_tree(stacks, nullptr, {}, least_share_in_tree);
  profile.thread_busy = busy_shares(stacks, threads);
  profile.notes = missing_symbol_notes(stacks);
  if (stacks.samples < fewest_useful_samples)
    profile.notes.push_back(fmt::format("With {}, small shares are rough. Raise --seconds.",
                                        counted(stacks.samples, "sample")));
  if (stacks.lost_samples > 0)
    profile.notes.push_back(fmt::format("The kernel dropped {}, and the others stand in for them.",
                                        counted(stacks.lost_samples, "sample")));
}

class VariantProfiles {
 public:
  VariantProfiles(const ResolvedSelection& selected, const ProfileOptions& options,
                  SamplerKind sampler)
      : selected_(selected), options_(options), profiler_{{sampler}} {}

  Profile profile(const VariantInfo& variant, const Case& the_case, CaseBuffers& buffers) {
    RunConfig config =
        configure_run(variant, the_case, selected_.scope().selection, Purpose::timing);
    // Without spans, the checks between calls could not be told from the calls.
    if (!selected_.worker_of(variant.name).description.has_ability(call_spans_ability))
      config.method = TimingMethod::repeated_input;
    Profile profile{.subject = blank_result(selected_, variant, the_case, config)};
    Outcome& outcome = profile.subject.outcome = config.outcome;
    try {
      if (outcome.ok()) require_profilable(config);
      if (outcome.ok()) outcome = sample_calls(variant, the_case, config, buffers, profile);
    } catch (const CannotProfile& refusal) {
      outcome = Outcome::skip(refusal.what());
    }
    profile.subject.input_hash = buffers.input_hash();
    if (!outcome.ok() || !options_.by_func) return profile;
    add_func_times(selected_, variant, the_case, config, buffers,
                   std::filesystem::path(options_.out) / ".pipelines", options_.seconds, profile);
    return profile;
  }

 private:
  Outcome sample_calls(const VariantInfo& variant, const Case& the_case, const RunConfig& config,
                       CaseBuffers& buffers, Profile& profile) {
    ProfiledRunner profiled(profiler_, selected_.process_for(variant), variant.name, the_case,
                            config, buffers, usable_threads());
    VariantRunner& runner = profiled.runner();
    runner.sample({.warm_up = false});
    TimedStacks stacks;
    double unprofiled_s = 0;
    double unprofiled_calls = 0;
    // The checks or the flushes between short calls may take far longer than the calls.
    const Stopwatch elapsed;
    for (int blocks = 0; runner.outcome().ok() && (blocks < fewest_profiled_blocks ||
                                                   (stacks.wall_s < options_.seconds &&
                                                    elapsed.seconds() < 10 * options_.seconds));
         ++blocks) {
      const SampleBlock block = profiled.block_lasting(profiled_block_s);
      // A block that follows the unwinding of another finds colder caches, so the order alternates.
      for (const bool is_profiled : {blocks % 2 == 0, blocks % 2 != 0}) {
        if (is_profiled) {
          stacks.add(profiled.profile(block).value_or(TimedStacks()));
        } else if (const std::optional<Measurement> plain = runner.sample(block)) {
          unprofiled_s += plain->total_s();
          unprofiled_calls += static_cast<double>(block.count * plain->batch);
        }
      }
    }
    const std::optional<ResourceUse> resources =
        profiled.count_resources(profiled.block_lasting(profiled_block_s));
    runner.finish();
    refuse_cached_outputs(runner, [&](const RunConfig& other) {
      return VariantRunner(selected_.process_for(variant), variant.name, the_case, other, buffers);
    });
    if (!runner.outcome().ok()) return runner.outcome();

    describe_stacks(stacks, config.execution.threads, profile);
    profile.unprofiled_s = unprofiled_s / unprofiled_calls;
    profile.resources = *resources;
    if (const auto note = unseen_kernel_note(profiled.sampler(), stacks))
      profile.notes.push_back(*note);
    if (profiler_.sampler.kind == SamplerKind::timer)
      profile.notes.emplace_back(
          "The timer's signals also fire in the calls without the sampler, so both times include "
          "their cost.");
    if (profile.lines.empty() && recipes_of(selected_, variant).empty())
      profile.notes.emplace_back("For source lines and inlined functions, compile with -g.");
    return {};
  }

  const ResolvedSelection& selected_;
  const ProfileOptions& options_;
  Profiler profiler_;
};

std::vector<const VariantInfo*> variants_to_profile(const ResolvedSelection& selected,
                                                    const Case& the_case, const CaseGroup& group) {
  std::vector<const VariantInfo*> variants = selected.variants_of(the_case.algorithm);
  const auto is_reference = [](const VariantInfo* each) { return each->role == Role::reference; };
  if (!std::all_of(variants.begin(), variants.end(), is_reference))
    std::erase_if(variants, is_reference);
  std::erase_if(variants,
                [&](const VariantInfo* each) { return !is_timed_on(*each, the_case, group); });
  return variants;
}

}  // namespace

FinishedProfiles profile_variants(const ResolvedSelection& selected, const ProfileOptions& options,
                                  Progress& progress) {
  FinishedProfiles finished;
  ProfileRun& run = finished.run;
  try {
    run.sampler = choose_sampler(options.sampler);
  } catch (const CannotProfile& refusal) {
    throw InputError(refusal.what());
  }
  const Selection& selection = selected.scope().selection;
  run.metadata = begin_run(selected, selected.variants(), selected.cases(), selection,
                           options.typed, progress);
  const std::vector<CaseGroup> groups = group_by_pixels(selected.cases());
  std::size_t steps = 0;
  for (const CaseGroup& group : groups) {
    for (const Case& the_case : group)
      steps += variants_to_profile(selected, the_case, group).size();
  }

  const Stopwatch elapsed;
  VariantProfiles profiles(selected, options, run.sampler);
  const ProgressPhase phase(progress, steps, static_cast<double>(steps));
  try {
    for (const CaseGroup& group : groups) {
      // The key is the stand-in for the reference.
      std::map<std::string, CaseBuffers> buffers;
      for (const Case& the_case : group) {
        for (const VariantInfo* variant : variants_to_profile(selected, the_case, group)) {
          progress.begin_step(variant->name + " on " + the_case.label(), 1);
          const auto own = buffers.try_emplace(selected.catalog().stand_in_for(*variant), the_case,
                                               selection.seed, selected.reference_for(*variant));
          run.profiles.push_back(profiles.profile(*variant, the_case, own.first->second));
        }
      }
    }
    run.metadata.complete = true;
  } catch (const Interrupted& interruption) {
    if (run.profiles.empty()) throw;
    finished.interruption = interruption;
  }
  run.metadata.duration_s = elapsed.seconds();
  return finished;
}

}  // namespace pixbench
