#include <algorithm>
#include <optional>

#include <pixbench/detail/generator_table.h>

#include "datasets/limits.h"
#include "harness/api/registry.h"
#include "harness/backends/halide/generator_suite.h"
#include "harness/base/files.h"
#include "harness/cases/value_parsing.h"

namespace pixbench::detail {
namespace {

/// A table's lists end with its statement, so their content is copied at once.
struct GivenTexts {
  std::string file, bytes, size, tolerance, outliers;
  std::vector<std::string> scalars;
};

SuiteFile read_given(const GivenTexts& texts) {
  SuiteFile given = parse_suite_file(as_utf8(texts.bytes), texts.file);
  if (!texts.size.empty()) given.size = parse_size(texts.size);
  if (!texts.tolerance.empty()) given.tolerance = parse_share("--tolerance", texts.tolerance, 1);
  if (!texts.outliers.empty())
    given.outliers = parse_share("--outliers", texts.outliers, largest_outlier_share);
  for (const std::string& setting : texts.scalars) {
    const auto [name, text] = parse_setting("--set", setting);
    const std::optional<double> value = parse_number(text);
    if (!value) throw InputError("--set " + setting + ": the value is not a number");
    given.inputs[name] = {{.values = {*value}}};
  }
  return given;
}

std::vector<HalideVariant> variants_of(const GeneratorTable& table) {
  std::vector<HalideVariant> variants;
  for (const GeneratorRow& row : table.pipelines) {
    if (variants.empty() || variants.back().name != row.name) {
      constexpr std::array roles{Role::reference, Role::tuned, Role::peer};
      const Role role = roles.at(std::min(variants.size(), roles.size() - 1));
      variants.push_back(
          {table.name, row.name, row.call == nullptr ? row.failure : row.idea, role});
    }
    if (row.call == nullptr) continue;
    variants.back().idea = row.idea;
    variants.back().pipelines.push_back({PixelType::u8,
                                         {},
                                         row.isa,
                                         row.call,
                                         row.metadata,
                                         {row.command.begin(), row.command.end()}});
  }
  return variants;
}

}  // namespace

bool register_generator_table(const GeneratorTable& table) {
  register_later([generator = CompiledGenerator{table.name,
                                                {},
                                                variants_of(table),
                                                table.operations_per_value,
                                                table.float_bits,
                                                table.has_thresholds,
                                                table.terms_per_value},
                  texts = GivenTexts{table.suite_file,
                                     {table.suite_bytes.begin(), table.suite_bytes.end()},
                                     table.size,
                                     table.tolerance,
                                     table.outliers,
                                     {table.scalars.begin(), table.scalars.end()}}]() mutable {
    try {
      generator.given = read_given(texts);
      register_generator(generator);
    } catch (const InputError& error) {
      throw InputError(generator.name + ": " + error.what());
    }
  });
  return true;
}

}  // namespace pixbench::detail
