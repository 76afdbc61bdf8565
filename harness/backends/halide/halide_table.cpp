#include <algorithm>

#include <pixbench/detail/halide_table.h>
#include <pixbench/halide_variant.h>

#include "harness/cases/catalog.h"

namespace pixbench::detail {
namespace {

ParamValue value_of(const FixedParam& param) {
  if (param.text != nullptr) return param.text;
  return param.is_whole ? ParamValue(param.whole) : param.number;
}

}  // namespace

bool register_halide_table(const HalideTable& table) {
  const auto role = std::find(role_names.begin(), role_names.end(), table.role);
  HalideVariant variant{table.algorithm,
                        table.name,
                        table.idea,
                        static_cast<Role>(role - role_names.begin()),
                        table.device,
                        table.interleaved,
                        {table.least_size.width, table.least_size.height}};
  for (const PipelineRow& row : table.pipelines) {
    HalidePipeline& pipeline =
        variant.pipelines.emplace_back(HalidePipeline{type_named(row.type).value(),
                                                      {},
                                                      row.isa,
                                                      row.call,
                                                      row.metadata,
                                                      {row.command.begin(), row.command.end()}});
    for (const FixedParam& param : row.fixed) pipeline.fixed[param.name] = value_of(param);
  }
  register_halide_variant(variant);
  return true;
}

}  // namespace pixbench::detail
