#include "harness/backends/halide/generator_suite.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>

#include <fmt/format.h>

#include "datasets/recipes.h"
#include "harness/backends/halide/buffer_regions.h"
#include "harness/backends/halide/registration.h"
#include "harness/backends/halide/scalar_parameters.h"
#include "harness/base/text.h"
#include "harness/cases/names.h"
#include "harness/check/placement.h"
#include "harness/platform/instruction_sets.h"

namespace pixbench {
namespace {

constexpr std::int64_t usual_planes = 3;
constexpr double operations_per_step = 32;
// docs/generators.md gives the errors that real pipelines show against these.
constexpr double outliers_with_thresholds = 1e-3;
constexpr double outliers_without_thresholds = 1e-5;

/// Returns some thousand times the rounding error of f32 or f64, and twenty times that of f16.
double usual_tolerance(int float_bits, double terms) {
  const double of_type = float_bits == 16 ? 1e-2 : (float_bits == 32 ? 1e-4 : 1e-12);
  // The reference adds one term at a time, so a sum over a whole image loses most of its digits.
  const double of_sum =
      terms < 1 << 16 ? 0 : std::min(std::exp2(std::ceil(std::log2(terms)) - 28), 0.05);
  return std::max(of_type, of_sum);
}

const HalidePipeline* runnable_pipeline(const HalideVariant& variant) {
  const auto found =
      std::find_if(variant.pipelines.begin(), variant.pipelines.end(),
                   [](const HalidePipeline& pipeline) { return host_has_isa(pipeline.isa); });
  return found == variant.pipelines.end() ? nullptr : &*found;
}

std::vector<HalidePipeline> runnable_schedules(const CompiledGenerator& generator) {
  std::vector<HalidePipeline> schedules;
  for (const HalideVariant& variant : generator.variants) {
    const HalidePipeline* pipeline = runnable_pipeline(variant);
    if (pipeline != nullptr && variant.role != Role::reference) schedules.push_back(*pipeline);
  }
  return schedules;
}

const HalidePipeline& reference_of(const CompiledGenerator& generator) {
  return generator.variants.front().pipelines.front();
}

void require_known_inputs(const CompiledGenerator& generator) {
  std::vector<std::string> names;
  for (const halide_filter_argument_t& argument :
       arguments_of(*reference_of(generator).metadata())) {
    if (argument.kind != halide_argument_kind_output_buffer) names.emplace_back(argument.name);
  }
  for (const auto& [name, input] : generator.given.inputs) {
    if (std::find(names.begin(), names.end(), name) == names.end())
      throw unknown_name("input", name, names);
  }
}

class GeneratorSuite {
 public:
  explicit GeneratorSuite(const CompiledGenerator& generator)
      : generator_(generator),
        scalars_(scalar_parameters(*reference_of(generator).metadata(), generator.given)),
        regions_(reference_of(generator), runnable_schedules(generator), scalars_.defaults,
                 generator.given.size.value_or(Size()).planes > 0 ? generator.given.size->planes
                                                                  : usual_planes),
        size_(generator.given.size.value_or(
            Size{regions_.own_shape().width, regions_.own_shape().height})),
        interleaved_(regions_.buffers().size()) {
    for (const HalidePipeline& schedule : runnable_schedules(generator)) {
      const std::vector<bool> own = regions_.interleaved_in(schedule, scalars_.defaults);
      std::transform(own.begin(), own.end(), interleaved_.begin(), interleaved_.begin(),
                     std::logical_or());
    }
    if (size_.planes != 0 && size_.planes != regions_.own_shape().planes)
      throw InputError(fmt::format("the size has {} planes, and the generator's images {}",
                                   size_.planes, regions_.own_shape().planes));
    if (size_.width > 0) own_plan_ = plan(size_, scalars_.defaults);
  }

  [[nodiscard]] SuiteInfo info() const {
    const Shape& shape = regions_.own_shape();
    SuiteInfo info{.name = generator_.name,
                   .summary = fmt::format("The Halide generator {}.", generator_.name),
                   .types = {shape.type},
                   .planes = static_cast<int>(shape.planes),
                   .parameters = scalars_.parameters,
                   .reference_kind = ReferenceKind::generator};
    for (ParameterInfo& parameter : info.parameters)
      parameter.defaults[shape.type] = scalars_.defaults.at(parameter.name);
    const auto& inputs = generator_.given.inputs;
    Sweep sweep;
    if (size_.width > 0) sweep.sizes = {size_};
    if (std::any_of(inputs.begin(), inputs.end(),
                    [](const auto& input) { return !input.second.options.file.empty(); }))
      sweep.datasets = {files_dataset};
    // The other datasets put every pixel on a threshold, or make a quotient of zeros.
    info.checks.datasets = {"scene", "noise"};
    // A schedule with large tiles declines most of the built-in sizes.
    const Size uneven{size_.width / 2 + 37, size_.height / 2 + 19};
    if (size_.width > 0)
      info.checks.extra = {sweep, {.sizes = {uneven}, .datasets = {"noise"}, .threads = {3}}};
    info.presets.quick = {sweep};
    sweep.threads = {1, all_threads};
    info.presets.standard = {sweep};
    if (size_.width > 0)
      sweep.sizes.insert(sweep.sizes.end(), {{512, 512}, {1920, 1080}, {3840, 2160}});
    info.presets.full = {sweep};
    return info;
  }

  [[nodiscard]] Plan plan(const Size& size, const ParamValues& params) const {
    Plan plan;
    double values = 0;
    const std::vector<Region> regions = regions_.regions_for(size, params);
    for (std::size_t index = 0; index < regions.size(); ++index) {
      const GeneratorBuffer& buffer = regions_.buffers()[index];
      const Shape shape = buffer.shape_of(regions[index]);
      (buffer.is_input ? plan.inputs : plan.outputs).push_back({buffer.name, shape});
      PortOptions& options = plan.options[buffer.name] = given_options(buffer.name, shape);
      options.origin = buffer.origin_of(regions[index]);
      options.planar = !interleaved_[index];
      values = std::max(values, static_cast<double>(shape.pixels()));
    }
    plan.reference_steps = values * generator_.operations_per_value / operations_per_step;
    plan.tolerance = tolerance(values * generator_.terms_per_value);
    // The harness needs an input, even for a pipeline that draws its output from nothing.
    if (plan.inputs.empty()) plan.inputs = {{"no input", {regions_.own_shape().type, 1, 1}}};
    return plan;
  }

  [[nodiscard]] CallOptions call_options(const HalideVariant& variant) const {
    const bool is_reference = variant.role == Role::reference;
    // The reference's stages are large, and keeping them all would add up their sizes.
    CallOptions options{.uses_halide_threads = true, .keeps_scratch = !is_reference};
    for (const GeneratorBuffer& buffer : regions_.buffers())
      options.buffers.push_back(buffer.indexing);
    if (const HalidePipeline* pipeline = runnable_pipeline(variant);
        pipeline != nullptr && !is_reference) {
      const std::vector<bool> own = regions_.interleaved_in(*pipeline, scalars_.defaults);
      options.interleaved = std::find(own.begin(), own.end(), true) != own.end();
    }
    return options;
  }

  /// Returns true for the case that the generator was written for, which every schedule must take.
  [[nodiscard]] bool is_own_case(Inputs inputs, Outputs outputs, const ParamValues& params) const {
    const auto is_plain = [](const ConstView& view, const Port& port) {
      return view.shape().pixels() == port.shape.pixels() && view.height == port.shape.height &&
             view.row_stride == view.width &&
             reinterpret_cast<std::uintptr_t>(view.data) % page_bytes() == 0;
    };
    return own_plan_ && params == scalars_.defaults &&
           std::equal(inputs.begin(), inputs.end(), own_plan_->inputs.begin(), is_plain) &&
           std::equal(outputs.begin(), outputs.end(), own_plan_->outputs.begin(), is_plain);
  }

 private:
  /// Integer arithmetic gives the same result under every schedule.
  [[nodiscard]] Tolerance tolerance(double terms) const {
    const SuiteFile& given = generator_.given;
    const bool rounds = generator_.float_bits > 0;
    const double usual_outliers =
        generator_.has_thresholds ? outliers_with_thresholds : outliers_without_thresholds;
    return {.absolute = given.absolute_tolerance,
            .relative = given.tolerance.value_or(
                rounds ? usual_tolerance(generator_.float_bits, terms) : 0),
            .outliers = given.outliers.value_or(rounds ? usual_outliers : 0)};
  }

  [[nodiscard]] PortOptions given_options(const std::string& name, const Shape& shape) const {
    const auto found = generator_.given.inputs.find(name);
    if (found == generator_.given.inputs.end()) return {};
    const auto& [options, row_length] = found->second;
    if (!options.values.empty() && (std::ssize(options.values) != shape.pixels() ||
                                    (row_length != 0 && row_length != shape.width)))
      throw InputError(fmt::format("{} takes {} of {}", name,
                                   counted(shape.height * shape.planes, "row"),
                                   counted(shape.width, "value")));
    return options;
  }

  CompiledGenerator generator_;
  ScalarParameters scalars_;
  BufferRegions regions_;
  /// This is 0x0 if neither the generator nor the user gives one.
  Size size_;
  std::vector<bool> interleaved_;
  std::optional<Plan> own_plan_;
};

}  // namespace

void register_generator(const CompiledGenerator& generator) {
  require_known_inputs(generator);
  const auto suite = std::make_shared<const GeneratorSuite>(generator);
  const SuiteInfo info = suite->info();
  register_any_suite({info, [suite](const Shape& shape, const ParamValues& params) {
                        return suite->plan({shape.width, shape.height}, params);
                      }});
  for (HalideVariant variant : generator.variants) {
    if (variant.pipelines.empty()) {
      register_any_variant(
          generator.name,
          {.name = variant.name, .role = variant.role, .unavailable = variant.idea});
      continue;
    }
    const CallOptions call = suite->call_options(variant);
    const bool is_reference = variant.role == Role::reference;
    for (HalidePipeline& pipeline : variant.pipelines) {
      pipeline.type = info.types.front();
      // The reference runs whatever `--isa` says.
      if (is_reference) pipeline.isa.clear();
    }
    register_halide_variant(
        variant,
        {call, !is_reference, [suite](Inputs inputs, Outputs outputs, const ParamValues& params) {
           return !suite->is_own_case(inputs, outputs, params);
         }});
  }
}

}  // namespace pixbench
