#include "harness/worker/session.h"

#include <algorithm>
#include <new>
#include <variant>

#include <fmt/format.h>

#include <pixbench/build_facts.h>

#include "harness/api/registry.h"
#include "harness/platform/clock.h"
#include "harness/platform/shared_memory.h"
#include "harness/worker/cpu_device.h"
#include "harness/worker/delegate.h"
#include "harness/worker/sampling.h"

namespace pixbench {
namespace {

const DeviceKind& device_kind(const std::string& name) {
  const auto found = device_kinds().find(name);
  if (found == device_kinds().end())
    throw Unavailable("this worker was built without the device " + name);
  return found->second;
}

VariantInfo describe_variant(const Variant<ParamValues>& variant) {
  VariantInfo info{variant.name, variant.idea,     variant.role,   variant.types,
                   variant.isas, variant.parallel, variant.device, variant.interleaved};
  info.distributed = delegate().variants.contains(variant.name);
  info.checks_calls = true;
  info.knobs = variant.knobs;
  info.unavailable = variant.unavailable;
  if (variant.device.empty() || !info.unavailable.empty()) return info;
  try {
    info.timed = device_kind(variant.device).timed;
    info.devices = device_kind(variant.device).find();
  } catch (const std::exception& lack) {
    info.unavailable = lack.what();
  }
  return info;
}

Description describe() {
  const BuildFacts facts = build_facts();
  const auto known = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  Description description{
      .name = facts.name,
      .abilities = {"plan", "prepare", "bind", "run", "sample", "expected", "floor", "cold_cache",
                    "devices", "heap_offset", "roof", "counters", "recipes", "ranks", "knobs",
                    checked_calls_ability, call_spans_ability, "traffic", "release"},
      .build = {facts.compiler, facts.flags, facts.build_type, facts.optimised,
                registry().libraries},
      .source = {known(facts.commit), known(facts.commit_time), known(facts.branch), facts.dirty,
                 known(facts.url), facts.parents},
      .left_out = facts.left_out,
      .recipes = registry().recipes};
  for (const auto& [name, suite] : registry().suites) {
    SuiteInfo& info = description.catalog.algorithms.emplace_back(suite.info);
    if (registry().reference_of(name) == nullptr) info.reference_kind = ReferenceKind::none;
  }
  for (const auto& [name, variant] : registry().variants) {
    if (variant.role != Role::oracle)
      description.catalog.variants.push_back(describe_variant(variant));
  }
  description.kernels = registry().kernels;
  return description;
}

}  // namespace

Reply Session::ask(const Request& request, const std::vector<int>& files) {
  const std::int64_t start_ns = monotonic_ns();
  Reply reply = dispatch(request, files);
  if (reply.measured.samples_s.empty()) return reply;
  const std::int64_t end_ns = monotonic_ns();
  reply.span = {start_ns, end_ns,
                1e-9 * static_cast<double>(end_ns - start_ns) - reply.measured.total_s(),
                clock_is_simulated()};
  return reply;
}

std::unique_ptr<Device> Session::open_device(const std::string& kind, int index, int threads,
                                             const std::string& isa) {
  return kind.empty() ? std::make_unique<CpuDevice>(threads, isa) : device_kind(kind).open(index);
}

void Session::unbind() {
  checker_.reset();
  writable_inputs_.clear();
  images_.clear();
}

void Session::end() {
  kernels_.clear();
  checker_.reset();
  device_.reset();
  unbind();
  variant_ = nullptr;
}

Reply Session::dispatch(const Request& request, const Files& files) {
  try {
    if (route_to_delegate(request)) return delegate_->ask(request, files);
    return std::visit([&, this](const auto& typed) { return this->answer(typed, files); }, request);
  } catch (const std::exception& error) {
    return {std::holds_alternative<DescribeRequest>(request)
                ? Outcome{Status::crashed, error.what()}
                : outcome_of(error)};
  }
}

bool Session::route_to_delegate(const Request& request) {
  if (const auto* prepare = std::get_if<PrepareRequest>(&request)) {
    if (!delegate().variants.contains(prepare->variant)) {
      delegate_.reset();
    } else if (!delegate_) {
      delegate_ = delegate().make_endpoint();
    }
  }
  return delegate_ && !std::holds_alternative<DescribeRequest>(request) &&
         !std::holds_alternative<PlanRequest>(request) &&
         !std::holds_alternative<RoofRequest>(request);
}

Reply Session::answer(const DescribeRequest& /*request*/, const Files& /*files*/) {
  return {.description = describe()};
}

Reply Session::answer(const PlanRequest& request, const Files& /*files*/) {
  try {
    return {.plan = plan_in_registry(request.algorithm, request.shape, request.params).plan};
  } catch (const InputError& error) {
    return {Outcome::decline(error.what())};
  }
}

Reply Session::answer(const RoofRequest& request, const Files& /*files*/) {
  return {
      .roof =
          open_device(request.device, request.device_index, request.threads, "")->measure_roof()};
}

Reply Session::answer(const PrepareRequest& request, const Files& /*files*/) {
  end();
  planned_ = plan_in_registry(request.algorithm, request.shape, request.params);
  if (request.plan) {
    planned_.plan = *request.plan;
    planned_.shapes = shapes_of(request.shape.type, planned_.plan);
  }
  if (request.subject == "floor") {
    device_ = open_device(request.device, request.device_index, request.threads, request.isa);
    kernels_ = device_->floor_kernels(planned_.shapes);
    return {};
  }
  variant_ = &variant_to_prepare(request, planned_.plan);
  device_ =
      open_device(variant_->device, request.device_index, variant_->parallel ? request.threads : 1,
                  isa_to_prepare(*variant_, request.isa));
  if (request.counts_traffic) device_->count_traffic();
  // The screen of an interleaved reference would be given planar views.
  screens_ = variant_->screen && !(request.subject == "expected" && variant_->interleaved);
  Kernel kernel;
  const Outcome outcome = prepare_kernel(*variant_, planned_, request, *device_, kernel);
  if (outcome.ok()) kernels_.push_back(std::move(kernel));
  return {.outcome = outcome, .trial_choices = device_->knobs().trial_choices()};
}

Reply Session::answer(const ReleaseRequest& /*request*/, const Files& /*files*/) {
  end();
  return {};
}

Reply Session::answer(const BindRequest& request, const Files& files) {
  require_prepared();
  unbind();
  const auto map_next = [&](const Placement& placement, Access access) {
    images_.emplace_back(placement, duplicate(files.at(images_.size())), access);
  };
  for (const Placement& placement : request.inputs) map_next(placement, Access::read_only);
  input_count_ = images_.size();
  for (const Placement& placement : request.outputs) map_next(placement, Access::read_write);
  const Outcome screened = screen();
  return {screened.ok() ? device_->bind(inputs(), outputs()) : screened};
}

Images Session::inputs() const { return Images(images_).first(input_count_); }
Images Session::outputs() const { return Images(images_).subspan(input_count_); }

Outcome Session::screen() const {
  if (variant_ == nullptr || !screens_) return {};
  const std::optional<Decline> decline =
      variant_->screen(views_of<ConstView>(inputs()), views_of<View>(outputs()), planned_.params);
  return decline ? Outcome::decline(decline->reason) : Outcome{};
}

Reply Session::answer(const AlternatesRequest& request, const Files& files) {
  require_bound();
  if (!request.alternates) throw InputError("only a job finds its own alternates");
  checker_.reset();
  writable_inputs_.clear();
  for (const GuardedImage& input : inputs()) writable_inputs_.push_back(input.writable_alias());
  const HostViews views{views_of<View>(writable_inputs_), views_of<View>(outputs())};

  for (int alternate = 1; alternate < known_input_count; ++alternate) {
    InputSwitch input_switch(*request.alternates, planned_.plan.inputs, views.inputs, 0);
    input_switch.select(alternate);
    if (const Outcome screened = screen(); !screened.ok())
      return {Outcome::decline("on the inputs among which timed calls switch: " + screened.reason)};
  }
  checker_.emplace(map_known_inputs(*request.alternates, planned_.plan,
                                    [&](int input) { return duplicate(files.at(input)); }),
                   planned_.plan, views, *device_);
  return {};
}

Reply Session::answer(const RunRequest& /*request*/, const Files& /*files*/) {
  require_bound();
  return run_once(*device_, kernels_.front());
}

Reply Session::answer(const SampleRequest& request, const Files& /*files*/) {
  require_bound();
  if (variant_ == nullptr) return sample_fastest(*device_, kernels_, request);
  return take_samples(*device_, kernels_.front(), request, checker_ ? &*checker_ : nullptr);
}

void Session::require_prepared() const {
  if (kernels_.empty()) throw InputError("nothing is prepared");
}

void Session::require_bound() const {
  require_prepared();
  if (images_.empty()) throw InputError("no buffers are bound");
}

std::string Session::describe_address(const void* address) const {
  for (std::size_t i = 0; i < images_.size(); ++i) {
    if (const std::optional<std::int64_t> byte = images_[i].byte_at(address)) {
      const Plan& plan = planned_.plan;
      const bool input = i < plan.inputs.size();
      const Port& port = input ? plan.inputs[i] : plan.outputs[i - plan.inputs.size()];
      const std::string place = images_[i].placement().describe_outside(*byte);
      if (place.starts_with("in "))
        return fmt::format("wrote to the read-only '{}', {}", port.name, place);
      return fmt::format("{} outside '{}', {}", input ? "read" : "read or wrote", port.name, place);
    }
  }
  return {};
}

}  // namespace pixbench
