#include "harness/protocol/validation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <variant>

#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/base/text.h"
#include "harness/cases/value_parsing.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

constexpr std::size_t longest_name = 100;
constexpr std::size_t most_ports = 64;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw InputError(otherwise);
}

/// Names become parts of file names, test names and filters.
void require_plain_name(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return letter >= ' ' && letter != '/' && letter != '\\';
  };
  require(!name.empty() && name.size() <= longest_name && !name.starts_with('.') &&
              std::all_of(name.begin(), name.end(), is_plain),
          fmt::format("the name '{:.{}}' must have 1 to {} bytes, no slash and no dot in front",
                      name, longest_name, longest_name));
}

void require_sound(const Sweep& sweep) {
  for (const Size& size : sweep.sizes)
    require_within_limits(
        {PixelType::u8, size.width, size.height, size.planes == 0 ? 1 : size.planes});
  for (const int threads : sweep.threads) {
    require(threads >= 0 && threads <= most_threads,
            fmt::format("a sweep may have at most {} threads", most_threads));
  }
  for (const int ranks : sweep.ranks)
    require(ranks >= 1 && ranks <= most_ranks, "a sweep's ranks are out of range");
  for (const Layout& layout : sweep.layouts) {
    require(layout.pad >= 0 && layout.pad <= largest_pad && layout.offset >= 0 &&
                layout.offset <= largest_offset,
            "a sweep's pad or offset is out of range");
  }
}

void require_sound(const SuiteInfo& suite) {
  require(!suite.types.empty(), "it has no pixel type");
  require(suite.planes >= 0 && suite.planes <= most_planes, "its planes are out of range");
  require(!suite.checks.params.empty(), "its checks need at least one set of parameters");
  std::set<std::string> names;
  for (const ParameterInfo& parameter : suite.parameters) {
    require_plain_name(parameter.name);
    require(names.insert(parameter.name).second, "two parameters are named " + parameter.name);
    require(parameter.kind != ParamKind::integer ||
                (parameter.min >= INT32_MIN && parameter.max <= INT32_MAX),
            "an int cannot hold the range of " + parameter.name);
  }
  for (const auto* sweeps : {&suite.presets.quick, &suite.presets.standard, &suite.presets.full,
                             &suite.presets.gpu, &suite.checks.extra, &suite.checks.huge}) {
    for (const Sweep& sweep : *sweeps) require_sound(sweep);
  }
}

/// Knobs and their values become parts of case labels and of flags.
void require_sound(const std::vector<Knob>& knobs) {
  const auto require_word = [](const std::string& word) {
    require_plain_name(word);
    require(word.find_first_of("= ") == std::string::npos,
            fmt::format("'{}' must have no space and no equals sign", word));
  };
  std::set<std::string> names;
  for (const Knob& knob : knobs) {
    require_word(knob.name);
    require(names.insert(knob.name).second, "two knobs are named " + knob.name);
    std::for_each(knob.values.begin(), knob.values.end(), require_word);
    const std::set<std::string> values(knob.values.begin(), knob.values.end());
    require(!values.empty() && values.size() == knob.values.size(),
            fmt::format("the knob {} needs at least one value, and none twice", knob.name));
  }
}

bool can_hold(PixelType type, double value) {
  return with_any_pixel_type(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max() &&
             std::trunc(value) == value;
    }
    return std::isfinite(value);
  });
}

void require_sound(const Plan& plan, const Port& input) {
  const PortOptions& options = plan.options_of(input);
  std::vector<double> values = options.values;
  require(values.empty() || std::ssize(values) == input.shape.pixels(),
          fmt::format("'{}' has {} pixels, but {} values", input.name, input.shape.pixels(),
                      values.size()));
  require(values.empty() || !plan.reach, "a plan with a row reach cannot fix an input's values");
  if (options.range) {
    values.insert(values.end(), options.range->begin(), options.range->end());
    require((*options.range)[0] < (*options.range)[1],
            fmt::format("the range of '{}' must go from a lesser value to a greater", input.name));
  }
  for (const double value : values) {
    require(can_hold(input.shape.type, value),
            fmt::format("'{}' is {}, which cannot hold {}", input.name, type_name(input.shape.type),
                        value));
  }
}

}  // namespace

void require_sound(const Catalog& catalog) {
  for (const SuiteInfo& suite : catalog.algorithms) {
    require_plain_name(suite.name);
    try {
      require_sound(suite);
    } catch (const InputError& error) {
      throw InputError(fmt::format("the suite {}: {}", suite.name, error.what()));
    }
  }
  for (const VariantInfo& variant : catalog.variants) {
    const std::vector<std::string> parts = split_at(variant.name, '/');
    require(parts.size() == 3, variant.name + " is not named algorithm/backend/schedule");
    std::for_each(parts.begin(), parts.end(), require_plain_name);
    require(catalog.find_suite(variant.algorithm()) != nullptr,
            "there is no suite for " + variant.name);
    try {
      require_sound(variant.knobs);
    } catch (const InputError& error) {
      throw InputError(fmt::format("the knobs of {}: {}", variant.name, error.what()));
    }
  }
}

void require_sound(const Plan& plan, int ranks) {
  require(!plan.inputs.empty() && !plan.outputs.empty(), "the plan needs an input and an output");
  require(plan.inputs.size() + plan.outputs.size() <= most_ports,
          fmt::format("the plan may have at most {} inputs and outputs", most_ports));
  std::set<std::string> names;
  for (const auto* ports : {&plan.inputs, &plan.outputs}) {
    for (const Port& port : *ports) {
      require_plain_name(port.name);
      require(names.insert(port.name).second, "two buffers are named " + port.name);
      try {
        require_within_limits(port.shape, ranks);
      } catch (const InputError& error) {
        throw InputError(fmt::format("'{}' would be {}x{}x{}, and {}", port.name, port.shape.width,
                                     port.shape.height, port.shape.planes, error.what()));
      }
    }
  }
  for (const double figure : {plan.tolerance.absolute, plan.tolerance.input_share,
                              plan.tolerance.relative, plan.operations, plan.reference_steps})
    require(std::isfinite(figure) && figure >= 0,
            "the plan's tolerance or work is not a number of 0 or more");
  require(plan.tolerance.outliers >= 0 && plan.tolerance.outliers <= largest_outlier_share,
          fmt::format("the plan's share of outliers must be from 0 to {}", largest_outlier_share));
  for (const auto& [name, options] : plan.options)
    require(names.contains(name),
            "the plan has options for " + name + ", which is none of its ports");
  for (const Port& port : plan.inputs) require_sound(plan, port);
}

void require_sound(const Reply& reply, const Request& request) {
  require(reply.outcome.ok() || !reply.outcome.reason.empty(), "it gives no reason");
  const auto* run = std::get_if<RunRequest>(&request);
  const auto* sample = std::get_if<SampleRequest>(&request);
  const int asked_for = sample != nullptr ? sample->count : (run != nullptr ? 1 : 0);
  const bool checks_itself = sample != nullptr ? sample->check : run != nullptr && run->check;
  const std::vector<double>& times = reply.measured.samples_s;
  require(std::ssize(times) == (reply.outcome.ok() ? asked_for : 0) && reply.measured.batch >= 1 &&
              std::all_of(times.begin(), times.end(), is_plausible_time),
          "its times are missing, uncalled for or not positive");
  require(!reply.outcome.ok() || !checks_itself || reply.job,
          "it does not say what its ranks found");
  const int inputs = sample != nullptr && sample->switching ? known_input_count : 1;
  require(reply.last_input >= 0 && reply.last_input < inputs, "it names an input that it has not");
  for (const auto& [start_ns, end_ns] : reply.call_spans)
    require(start_ns >= 0 && start_ns <= end_ns, "one of its calls ends before it starts");
  require(reply.measured.cpus_used.value_or(0) >= 0, "its CPU time is negative");
  require(reply.calls >= 0, "its number of calls is negative");
  for (const auto& [name, value] : reply.measured.counters)
    require(std::isfinite(value), "the counter " + name + " is not finite");
}

}  // namespace pixbench
