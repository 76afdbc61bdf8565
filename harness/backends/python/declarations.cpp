#include "harness/backends/python/declarations.h"

#include <set>

#include "harness/api/declined.h"
#include "harness/api/registry.h"
#include "harness/backends/python/interpreter.h"
#include "harness/backends/python/python_devices.h"
#include "harness/model/run_json.h"
#include "harness/protocol/messages.h"

namespace pixbench::python {
namespace {

AnySuite suite_of(SuiteInfo info) {
  info.presets = usual_presets(info.checks.params);
  auto plan = [name = info.name](const Shape& shape, const ParamValues& params) {
    try {
      const Json answer =
          interpreter.ask("plan", {{"algorithm", name}, {"shape", shape}, {"params", params}});
      return decode_reply(json_text(answer)).plan.value();
    } catch (const Unavailable& refusal) {
      throw InputError(refusal.what());
    }
  };
  return {std::move(info), std::move(plan)};
}

Variant<ParamValues> variant_of(const VariantInfo& info) {
  return {
      .name = info.name.substr(info.name.find('/') + 1),
      .idea = info.idea,
      .role = info.role,
      .types = info.types,
      .parallel = info.parallel,
      .device = info.device,
      .interleaved = info.interleaved,
      .prepare = [info](const Shapes&, const ParamValues& params, Context& context) -> Prepared {
        KnobValues knobs;
        for (const Knob& knob : info.knobs)
          knobs[knob.name] = context.knob(knob.name, knob.values.front());
        const Json answer = interpreter.ask("prepare", {{"variant", info.name},
                                                        {"params", params},
                                                        {"knobs", knobs},
                                                        {"threads", context.threads()}});
        dynamic_cast<FunctionHost&>(context).expect_function(
            {info.interleaved, answer.at("returns_outputs").get<bool>()});
        return [](Inputs, Outputs, Context&) { interpreter.call_or_throw(); };
      },
      .knobs = info.knobs,
      .unavailable = info.unavailable};
}

DeviceKind gpus_of(const std::string& library) {
  return {[library] {
            return interpreter.ask("find_gpus", {{"library", library}})
                .at("gpus")
                .get<std::vector<DeviceInfo>>();
          },
          [library](int index) { return std::make_unique<PythonGpuDevice>(library, index); }};
}

}  // namespace

void register_declarations() {
  const Catalog catalog =
      decode_reply(json_text(interpreter.ask("catalog"))).description.value().catalog;
  std::set<std::string> built_in;
  for (const VariantInfo& variant : catalog.variants) {
    if (catalog.find_suite(variant.algorithm()) == nullptr) built_in.insert(variant.algorithm());
  }
  keep_only_algorithms(built_in);
  for (const SuiteInfo& suite : catalog.algorithms) register_any_suite(suite_of(suite));
  for (const VariantInfo& variant : catalog.variants) {
    register_any_variant(variant.algorithm(), variant_of(variant));
    if (!variant.device.empty()) register_device_kind(variant.device, gpus_of(variant.device));
  }
}

}  // namespace pixbench::python
