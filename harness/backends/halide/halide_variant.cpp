#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <variant>

#include <HalideRuntime.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/halide_variant.h>

#include "harness/api/declined.h"
#include "harness/api/registry.h"
#include "harness/backends/halide/device_link.h"
#include "harness/backends/halide/func_times.h"
#include "harness/backends/halide/registration.h"

namespace pixbench {
namespace {

template <class T>
void add_once(std::vector<T>& values, const T& value) {
  if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
}

std::string settings_text(const ParamValues& fixed) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : fixed) {
    const auto* text = std::get_if<std::string>(&value);
    parts.push_back(text != nullptr ? name + "=" + *text
                                    : fmt::format("{}={}", name, number_in(value)));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

bool suits(const HalidePipeline& pipeline, const ParamValues& params) {
  ParamValues asked;
  for (const auto& [name, value] : params) {
    if (pipeline.fixed.contains(name)) asked[name] = value;
  }
  return settings_text(asked) == settings_text(pipeline.fixed);
}

/// A Halide scalar cannot be a word, so a choice becomes its place in the suite's list.
ParamValues with_numbered_choices(const std::string& algorithm, ParamValues params) {
  for (const ParameterInfo& parameter : registry().suites.at(algorithm).info.parameters) {
    const auto given = params.find(parameter.name);
    if (parameter.kind != ParamKind::choice || given == params.end()) continue;
    const std::vector<std::string>& words = parameter.choices;
    given->second =
        std::find(words.begin(), words.end(), std::get<std::string>(given->second)) - words.begin();
  }
  return params;
}

Kernel kernel_for(std::shared_ptr<PipelineCall> call, const RegistrationOptions& options,
                  const ParamValues& params) {
  return
      [call = std::move(call), may_decline = options.may_decline, is_offered = options.is_offered,
       params](Inputs inputs, Outputs outputs, Context& context) {
        try {
          call->run(inputs, outputs, context);
          if (is_offered) report_func_times(context);
        } catch (const UnmetPrecondition& error) {
          if (may_decline && may_decline(inputs, outputs, params)) throw Declined(error.what());
          throw;
        } catch (const Unavailable& error) {
          if (may_decline && may_decline(inputs, outputs, params)) throw Declined(error.what());
          throw;
        }
      };
}

Prepared prepare(const HalideVariant& variant, const RegistrationOptions& options,
                 const Shapes& shapes, const ParamValues& params, Context& context) {
  const Size& least = variant.least_size;
  for (const Shape& output : shapes.outputs) {
    if (output.width < least.width || output.height < least.height)
      return Decline{fmt::format("its schedule needs at least {}x{}", least.width, least.height)};
  }
  const std::string& device = variant.device;
  std::vector<std::string> compiled_for;
  for (const HalidePipeline& pipeline : variant.pipelines) {
    if (pipeline.type != shapes.type || pipeline.isa != context.isa()) continue;
    if (suits(pipeline, params)) {
      ParamValues scalars = with_numbered_choices(variant.algorithm, params);
      scalars.emplace("threads", context.threads());
      return kernel_for(std::make_shared<PipelineCall>(
                            pipeline, context.plan(), options.call, scalars,
                            device.empty() ? nullptr : device_links().at(device)(context)),
                        options, params);
    }
    compiled_for.push_back(settings_text(pipeline.fixed));
  }
  return Decline{fmt::format("compiled only for {}", fmt::join(compiled_for, ", "))};
}

std::optional<Decline> screen_strides(const HalidePipeline& pipeline, Inputs inputs,
                                      Outputs outputs) {
  const bool whole = takes_all_planes(*pipeline.metadata());
  const auto fits = [&](const ConstView& view) {
    return (whole ? view.plane_stride : view.row_stride) <=
           std::numeric_limits<std::int32_t>::max();
  };
  if (std::all_of(inputs.begin(), inputs.end(), fits) &&
      std::all_of(outputs.begin(), outputs.end(), fits))
    return std::nullopt;
  return Decline{"Halide's strides have 32 bits"};
}

std::optional<Decline> screen_for_gpu(Inputs inputs, Outputs outputs) {
  // No schedule's block has fewer than 8 rows, and a grid has at most 65,535 rows of blocks.
  constexpr std::int64_t most_rows = 8L * 65000;
  std::vector<ConstView> views(inputs.begin(), inputs.end());
  views.insert(views.end(), outputs.begin(), outputs.end());
  for (const ConstView& view : views) {
    if (view.plane_stride * view.planes * pixel_bytes(view.type) >
        std::numeric_limits<std::int32_t>::max()) {
      return Decline{"Halide's GPU code has 32-bit offsets"};
    }
    if (view.height > most_rows)
      return Decline{"Halide would launch more than 65,535 rows of blocks"};
  }
  return std::nullopt;
}

void register_pipelines(const HalideVariant& halide, const RegistrationOptions& options) {
  Variant<ParamValues> variant{.name = halide.name,
                               .idea = halide.idea,
                               .role = halide.role,
                               .parallel = options.parallel,
                               .device = halide.device,
                               .interleaved = options.call.interleaved};
  for (const HalidePipeline& pipeline : halide.pipelines) {
    add_once(variant.types, pipeline.type);
    if (!pipeline.isa.empty()) add_once(variant.isas, pipeline.isa);
  }
  variant.prepare = [halide, options](const Shapes& shapes, const ParamValues& params,
                                      Context& context) {
    return prepare(halide, options, shapes, params, context);
  };
  variant.screen = [pipeline = halide.pipelines.front(), device = halide.device](
                       Inputs inputs, Outputs outputs, const ParamValues&) {
    return device.empty() ? screen_strides(pipeline, inputs, outputs)
                          : screen_for_gpu(inputs, outputs);
  };
  register_any_variant(halide.algorithm, variant);
}

/// Registers a copy of `model` that runs the pipelines in a shared library. Pipelines that the
/// library lacks are left out.
void register_offered(const HalideVariant& model, RegistrationOptions options,
                      const std::string& schedule, const std::string& library) {
  HalideVariant offered = model;
  offered.name = model.name.substr(0, model.name.find('/') + 1) + schedule;
  offered.idea = "A schedule from pixbench tune.";
  offered.role = Role::tuned;
  offered.least_size = {};
  void* module = dlopen(library.c_str(), RTLD_NOW);
  if (module == nullptr) {
    register_any_variant(model.algorithm,
                         {.name = offered.name,
                          .prepare = [cause = std::string(dlerror())](
                                         const Shapes&, const ParamValues&, Context&) -> Prepared {
                            throw std::runtime_error(cause);
                          }});
    return;
  }
  for (HalidePipeline& pipeline : offered.pipelines) {
    const std::string function = pipeline.metadata()->name;
    pipeline.call =
        reinterpret_cast<decltype(pipeline.call)>(dlsym(module, (function + "_argv").c_str()));
  }
  std::erase_if(offered.pipelines,
                [](const HalidePipeline& pipeline) { return pipeline.call == nullptr; });
  options.is_offered = true;
  if (!offered.pipelines.empty()) register_pipelines(offered, options);
}

}  // namespace

void register_halide_variant(const HalideVariant& halide, const RegistrationOptions& options) {
  register_library("halide", fmt::format("{}.{}.{}", HALIDE_VERSION_MAJOR, HALIDE_VERSION_MINOR,
                                         HALIDE_VERSION_PATCH));
  register_pipelines(halide, options);
  const std::string name = halide.algorithm + "/" + halide.name;
  for (const auto& [type, fixed, isa, call, metadata, command] : halide.pipelines) {
    if (command.size() <= 2) continue;
    const auto mark = std::find(command.begin(), command.end(), schedule_arguments_mark);
    register_recipe(name, {type,
                           fixed,
                           isa,
                           metadata()->name,
                           command[1],
                           command[0],
                           {command.begin() + 2, mark},
                           {mark == command.end() ? mark : mark + 1, command.end()}});
  }
  const char* offers = std::getenv(offered_pipelines_variable);
  std::istringstream lines(offers == nullptr ? "" : offers);
  for (std::string like, schedule, library; std::getline(lines, like) &&
                                            std::getline(lines, schedule) &&
                                            std::getline(lines, library);) {
    if (like == name) register_offered(halide, options, schedule, library);
  }
}

Registration register_halide_variant(const HalideVariant& halide) {
  register_halide_variant(halide, {.call = {.interleaved = halide.interleaved}});
  return {};
}

}  // namespace pixbench
