// Run by the build: writes the networks of compiled.h as straight-line code.

#include <map>
#include <string>

#include <fmt/os.h>

#include "variants/median/networks/compiled.h"
#include "variants/median/networks/line_tile.h"
#include "variants/median/networks/program.h"

namespace pixbench::networks {
namespace {

/// Writes one network. It reads each input just before its first use and emits each output as soon
/// as it is known, to keep few registers live.
void write(fmt::ostream& file, const std::string& name, const Network& network) {
  file.print(
      "template <class In, class Out>\nPIXBENCH_NETWORK void run_network(networks::{}, const In& "
      "input, const Out& output) {{\n",
      name);
  std::vector<bool> is_read(network.inputs);
  const auto use = [&](Value value) {
    if (value >= network.inputs || is_read[value]) return;
    is_read[value] = true;
    file.print("  const auto v{0} = input({0});\n", value);
  };
  const auto emit_outputs = [&](Value value) {
    for (int index = 0; index < size_of(network.outputs); ++index) {
      if (network.outputs[index] != value) continue;
      use(value);
      file.print("  output({}, v{});\n", index, value);
    }
  };
  std::map<std::pair<Value, Value>, Value> first_of_pair;
  Value next = 0;
  while (next < network.inputs) emit_outputs(next++);
  for (const auto& [is_max, a, b] : network.operations) {
    use(a);
    use(b);
    const auto [twin, is_first] = first_of_pair.emplace(std::minmax(a, b), next);
    const bool has_other =
        !is_first && network.operations[twin->second - network.inputs].is_max != is_max;
    file.print("  const auto v{} = {}(v{}, v{}{});\n", next, is_max ? "greater" : "lesser", a, b,
               has_other ? fmt::format(", v{}", twin->second) : "");
    emit_outputs(next++);
  }
  file.print("}}\n\n");
}

void write_all(const char* path) {
  fmt::ostream file = fmt::output_file(path);
  for (int radius = 1; radius <= largest_compiled_radius; ++radius) {
    const int windows = windows_for(radius);
    const LineTile tile(radius, windows);
    write(file, fmt::format("SortLine<{}>", radius), tile.sort_line);
    write(file, fmt::format("MergeLines<{}>", radius), tile.merge_lines);
    write(file, fmt::format("FinishTile<{}, {}>", radius, windows), tile.finish);
    if (windows != 2 && radius <= largest_radius_with_two_windows)
      write(file, fmt::format("FinishTile<{}, 2>", radius), LineTile(radius, 2).finish);
  }
  for (int kind = 0; kind < std::ssize(step_kinds); ++kind)
    write(file, fmt::format("RunStep<{}>", kind), step_network(kind));
}

}  // namespace
}  // namespace pixbench::networks

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  pixbench::networks::write_all(argv[1]);
}
