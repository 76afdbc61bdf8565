#include "harness/worker/session.h"

#include <fcntl.h>

#include <algorithm>
#include <new>

#include <fmt/format.h>

#include <pixbench/build_facts.h>

#include "harness/api/registry.h"
#include "harness/cases/parameters.h"
#include "harness/devices/jobs.h"
#include "harness/worker/cpu_device.h"
#include "harness/worker/heap.h"

namespace pixbench {
namespace {

// Up to here the naive reference takes a moment, and is the better judge for being simple.
constexpr double most_naive_steps = 2e7;

const DeviceKind& device_kind(const std::string& name) {
  const auto found = device_kinds().find(name);
  if (found == device_kinds().end())
    throw Unavailable("this worker was built without the device " + name);
  return found->second;
}

std::unique_ptr<Device> open_device(const std::string& kind, int threads, const Request& request) {
  return kind.empty() ? std::make_unique<CpuDevice>(threads, request.isa)
                      : device_kind(kind).open(request.device_index);
}

VariantInfo describe_variant(const Variant<ParamValues>& variant) {
  VariantInfo info{variant.name, variant.idea,     variant.role,   variant.types,
                   variant.isas, variant.parallel, variant.device, variant.interleaved};
  info.distributed = job_support().variants.contains(variant.name);
  if (variant.device.empty()) return info;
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
                    "devices", "heap_offset", "roof", "counters", "recipes", "ranks"},
      .build = {facts.compiler, facts.flags, facts.build_type, facts.optimised,
                registry().libraries},
      .source = {known(facts.commit), known(facts.commit_time), known(facts.branch), facts.dirty,
                 known(facts.url)},
      .left_out = facts.left_out,
      .recipes = registry().recipes};
  for (const auto& [name, suite] : registry().suites)
    description.catalog.algorithms.push_back(suite.info);
  for (const auto& [name, variant] : registry().variants) {
    if (variant.role != Role::oracle)
      description.catalog.variants.push_back(describe_variant(variant));
  }
  return description;
}

const AnySuite& suite_of(const Request& request) {
  const auto found = registry().suites.find(request.algorithm);
  if (found == registry().suites.end())
    throw InputError("this worker has no algorithm " + request.algorithm);
  return found->second;
}

ParamValues params_of(const Request& request) {
  return complete_params(suite_of(request).info, request.shape.type, request.params);
}

const Variant<ParamValues>* subject_of(const Request& request, const Plan& plan) {
  if (request.subject == "expected") {
    const auto* oracle = registry().find(request.algorithm, Role::oracle);
    return oracle != nullptr && plan.reference_steps > most_naive_steps
               ? oracle
               : registry().find(request.algorithm, Role::reference);
  }
  const auto found = registry().variants.find(request.variant);
  if (found == registry().variants.end())
    throw InputError("this worker has no variant " + request.variant);
  return &found->second;
}

}  // namespace

Shapes shapes_of(PixelType type, const Plan& plan) {
  Shapes shapes{type};
  for (const Port& port : plan.inputs) shapes.inputs.push_back(port.shape);
  for (const Port& port : plan.outputs) shapes.outputs.push_back(port.shape);
  return shapes;
}

Outcome outcome_of(const std::exception& error) {
  if (dynamic_cast<const Unavailable*>(&error) != nullptr) return Outcome::skip(error.what());
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return Outcome::skip("it could not get the memory it needs");
  return {Status::crashed, fmt::format("it threw: {}", error.what())};
}

Reply Session::ask(const Request& request, const std::vector<int>& files) {
  try {
    return answer(request, files);
  } catch (const std::exception& error) {
    return {request.op == "describe" ? Outcome{Status::crashed, error.what()} : outcome_of(error)};
  }
}

Reply Session::answer(const Request& request, const std::vector<int>& files) {
  if (request.op == "describe") return {.description = describe()};
  if (request.op == "plan") {
    try {
      return {.plan = suite_of(request).plan(request.shape, params_of(request))};
    } catch (const InputError& error) {
      return {Outcome::decline(error.what())};
    }
  }
  if (request.op == "prepare" && !request.ranks) relay_.reset();
  if (request.op == "prepare" && request.ranks && !relay_) {
    if (!job_support().make_relay) throw Unavailable("this worker was built without MPI");
    relay_ = job_support().make_relay();
  }
  if (relay_ && request.op != "roof") return relay_->ask(request, files);
  if (request.op == "prepare") return {prepare(request)};
  if (request.op == "roof")
    return {.roof = open_device(request.device, request.threads, request)->measure_roof()};
  if (request.op != "bind" && request.op != "run" && request.op != "sample") {
    return {Outcome::skip("this worker does not know the request " + request.op)};
  }
  if (kernels_.empty()) throw InputError("nothing is prepared");
  if (request.op == "bind") return {bind(request, files)};
  if (images_.empty()) throw InputError("no buffers are bound");
  if (request.op == "run") return {.samples_s = {device_->run(kernels_.front())}};
  return sample(request);
}

Outcome Session::prepare(const Request& request) {
  kernels_.clear();
  device_.reset();
  images_.clear();
  params_ = params_of(request);
  plan_ = suite_of(request).plan(request.shape, params_);
  const Shapes shapes = shapes_of(request.shape.type, plan_);

  variant_ = request.subject == "floor" ? nullptr : subject_of(request, plan_);
  const bool serial = variant_ != nullptr && !variant_->parallel;
  const std::string& kind = variant_ == nullptr ? request.device : variant_->device;
  device_ = open_device(kind, serial ? 1 : request.threads, request);
  if (variant_ == nullptr) {
    kernels_ = device_->floor_kernels(shapes);
    return {};
  }
  if (request.heap_offset) settle_heap(*request.heap_offset);
  Prepared prepared = variant_->prepare(shapes, params_, *device_);
  if (const auto* decline = std::get_if<Decline>(&prepared))
    return Outcome::decline(decline->reason);
  kernels_.push_back(std::get<Kernel>(std::move(prepared)));
  return {};
}

Outcome Session::bind(const Request& request, const std::vector<int>& files) {
  images_.clear();
  const auto map_next = [&](const Placement& placement, Access access) {
    Descriptor own(
        checked(fcntl(files.at(images_.size()), F_DUPFD_CLOEXEC, 0), "keeping a buffer"));
    images_.emplace_back(placement, std::move(own), access);
  };
  for (const Placement& placement : request.inputs) map_next(placement, Access::read_only);
  for (const Placement& placement : request.outputs) map_next(placement, Access::read_write);
  const Images inputs = Images(images_).first(request.inputs.size());
  const Images outputs = Images(images_).subspan(request.inputs.size());
  if (variant_ != nullptr && variant_->screen) {
    const auto decline =
        variant_->screen(views_of<ConstView>(inputs), views_of<View>(outputs), params_);
    if (decline) return Outcome::decline(decline->reason);
  }
  return device_->bind(inputs, outputs);
}

Reply Session::sample(const Request& request) {
  Samples best;
  for (const Kernel& kernel : kernels_) {
    Samples samples = device_->sample(kernel, {request.count, request.warm_up, request.cache});
    const auto least = [](const Samples& of) {
      return *std::min_element(of.seconds.begin(), of.seconds.end());
    };
    if (best.seconds.empty() || least(samples) < least(best)) best = std::move(samples);
  }
  return {.samples_s = best.seconds,
          .batch = best.batch,
          .device = best.device,
          .counters = device_->counters()};
}

std::string Session::describe_address(const void* address) const {
  for (std::size_t i = 0; i < images_.size(); ++i) {
    if (const std::optional<std::int64_t> byte = images_[i].byte_at(address)) {
      const bool input = i < plan_.inputs.size();
      const Port& port = input ? plan_.inputs[i] : plan_.outputs[i - plan_.inputs.size()];
      const std::string place = images_[i].placement().describe_outside(*byte);
      if (place.starts_with("in "))
        return fmt::format("wrote to the read-only '{}', {}", port.name, place);
      return fmt::format("{} outside '{}', {}", input ? "read" : "read or wrote", port.name, place);
    }
  }
  return {};
}

}  // namespace pixbench
