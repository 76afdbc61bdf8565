#include "harness/protocol/client.h"

#include <stdexcept>

#include <fmt/format.h>

#include "harness/platform/shared_memory.h"
#include "harness/protocol/validation.h"

namespace pixbench {
namespace {

PrepareRequest preparation(const char* subject, const Case& the_case, const Execution& execution) {
  PrepareRequest request{.algorithm = the_case.algorithm,
                         .shape = the_case.shape,
                         .params = the_case.params,
                         .subject = subject,
                         .threads = execution.threads_asked(),
                         .isa = execution.isa,
                         .knobs = execution.knobs,
                         .trial_choices = execution.trial_choices};
  if (the_case.imposes_plan) request.plan = the_case.plan;
  if (const OnDevice* device = execution.device()) {
    request.device = device->kind;
    request.device_index = device->index;
    request.counts_traffic = device->counts_traffic;
  }
  if (const OnRanks* job = execution.job()) {
    request.ranks = job->ranks;
    request.launcher = job->launcher;
  }
  return request;
}

}  // namespace

Plan plan_case(Endpoint& worker, const Case& the_case) {
  const Reply reply =
      worker.ask(PlanRequest{the_case.algorithm, the_case.shape, the_case.params}, {});
  if (reply.outcome.failed())
    throw std::runtime_error(
        fmt::format("the suite failed to plan {}: {}", the_case.label(), reply.outcome.reason));
  if (!reply.plan) throw InputError(reply.outcome.reason);
  require_sound(*reply.plan, the_case.ranks.value_or(1));
  return *reply.plan;
}

Reply prepare_variant(Endpoint& worker, const Case& the_case, const std::string& variant,
                      const Execution& execution, std::optional<int> heap_offset) {
  PrepareRequest request = preparation("variant", the_case, execution);
  request.variant = variant;
  request.heap_offset = heap_offset;
  return worker.ask(request, {});
}

KnobValues run_knob_trials(Endpoint& worker, const Case& the_case, const std::string& variant,
                           const Execution& execution) {
  KnobValues choices =
      prepare_variant(worker, the_case, variant, execution, std::nullopt).trial_choices;
  choices.insert(execution.trial_choices.begin(), execution.trial_choices.end());
  return choices;
}

Outcome prepare_reference(Endpoint& worker, const Case& the_case, int threads,
                          const std::string& stand_in) {
  PrepareRequest request = preparation("expected", the_case, {.threads = threads});
  request.variant = stand_in;
  return worker.ask(request, {}).outcome;
}

Outcome prepare_floor(Endpoint& worker, const Case& the_case, const Execution& execution) {
  return worker.ask(preparation("floor", the_case, execution), {}).outcome;
}

Outcome bind_images(Endpoint& worker, const std::vector<GuardedImage>& inputs,
                    const std::vector<GuardedImage>& outputs) {
  BindRequest request;
  std::vector<int> files;
  for (const GuardedImage& image : inputs) {
    request.inputs.push_back(image.placement());
    files.push_back(image.file());
  }
  for (const GuardedImage& image : outputs) {
    request.outputs.push_back(image.placement());
    files.push_back(image.file());
  }
  return worker.ask(request, files).outcome;
}

Outcome send_alternates(Endpoint& worker, const KnownInputs& known) {
  std::array<Descriptor, known_input_count> read_only;
  std::vector<int> files(read_only.size());
  for (std::size_t input = 0; input < files.size(); ++input) {
    read_only.at(input) = reopen_read_only(known.expected.at(input)->file());
    files[input] = read_only.at(input).get();
  }
  return worker.ask(AlternatesRequest{known.alternates}, files).outcome;
}

}  // namespace pixbench
