#include "harness/cases/selection_flags.h"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <string_view>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "datasets/limits.h"
#include "datasets/recipes.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/cases/config_file.h"
#include "harness/cases/knobs.h"
#include "harness/cases/names.h"
#include "harness/cases/value_parsing.h"
#include "harness/platform/host.h"
#include "harness/platform/instruction_sets.h"

namespace pixbench {
namespace {

std::size_t index_among(const std::string& kind, const std::string& text,
                        const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), normalised_name(text));
  if (found == names.end()) throw unknown_name(kind, text, names);
  return found - names.begin();
}

std::vector<std::string> dataset_names() {
  std::vector<std::string> names;
  for (const DatasetInfo& dataset : all_datasets()) names.push_back(dataset.name);
  return names;
}

const std::vector<std::string> preset_names{"quick", "standard", "full", "gpu"};
// CLI11 options cannot carry extra data, so suggestions are stored in the type name, after this
// prefix. The help never shows the type name, because `option_text` replaces it.
constexpr std::string_view suggestions_mark = "suggest:";

/// Applies the config file's flags, except those that the command line already gives.
void apply_config(CLI::App& app, const std::string& path) {
  // All the `history` commands read the table [history].
  const std::vector<std::string> words = split_at(app.get_name(), ' ');
  const std::string& command = words[words.size() > 1 ? 1 : 0];
  for (const auto& [key, values] : read_config_file(path, command)) {
    CLI::Option* option =
        app.get_option_no_throw(key == "filter" || key == "filters" ? "FILTER" : "--" + key);
    if (option == nullptr) throw unknown_name("flag in " + path + ":", "--" + key, flag_names(app));
    if (option->count() > 0 || values.empty()) continue;
    option->add_result(values);
    option->run_callback();
  }
}

}  // namespace

CLI::Option* add_repeating(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                           const std::string& value_name, const std::string& help) {
  return app.add_option(name, values, help)->allow_extra_args(false)->option_text(value_name);
}

CLI::Option* suggest(CLI::Option* option, const std::vector<std::string>& values) {
  return option->type_name(fmt::format("{}{}", suggestions_mark, fmt::join(values, " ")));
}

std::vector<std::string> suggestions_of(const CLI::Option& option) {
  const std::string text = option.get_type_name();
  if (!text.starts_with(suggestions_mark)) return {};
  return split_at(text.substr(suggestions_mark.size()), ' ');
}

std::vector<std::string> flag_names(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

void add_common_flags(CLI::App& app, std::optional<std::string>& config) {
  app.add_option("--config", config, "Read further flags from a TOML file")->option_text("FILE");
  app.set_version_flag("--version", "pixbench " PIXBENCH_VERSION);
}

void SelectionFlags::add_case_axes(CLI::App& app) {
  suggest(add_repeating(app, "--type", types_, "T", "Pixel type: u8, u16, f32, c64"),
          {known_pixel_type_names.begin(), known_pixel_type_names.end()});
  suggest(add_repeating(app, "--size", sizes_, "WxH[xPLANES]", "Image size"), size_names());
  add_repeating(app, "--set", settings_, "NAME=VALUE", "An algorithm's parameter");
  suggest(add_repeating(app, "--threads", threads_, "N|all", "Threads"), {"all"});
  suggest(add_repeating(app, "--isa", isas_, "NAME",
                        fmt::format("Instruction set: {}", fmt::join(known_isas(), ", "))),
          known_isas());
  add_repeating(app, "--knob", knobs_, "NAME=VALUE", "A variant's knob, as 'pixbench list' shows");
  add_repeating(app, "--device", devices_, "N", "GPU number");
  add_repeating(app, "--ranks", ranks_, "N", "Processes of an MPI job");
  app.add_option("--launcher", launcher_,
                 "What starts a job, in place of mpirun. It gets -n N, unless it holds {ranks}")
      ->option_text("COMMAND");
  app.add_option("--dump-source", source_folder_, "Write the OpenCL source that variants generate")
      ->option_text("DIR");
  app.add_option("--cpus", cpus_, "Run only on these CPUs, as in 0,2-3")->option_text("LIST");
}

void SelectionFlags::add_all(CLI::App& app) {
  suggest(app.add_option("FILTER", filters_, "Glob on variant names, as in median or '*/halide/*'"),
          {variant_suggestion})
      ->option_text("...");
  suggest(app.add_option("--preset", preset_, "quick (the default), standard, full or gpu"),
          preset_names)
      ->option_text("NAME");
  add_case_axes(app);
  suggest(
      add_repeating(app, "--dataset", datasets_, "NAME", "scene, photo, noise, flat, ramp, ..."),
      dataset_names());
  app.add_option("--seed", seed_, "Seed of the datasets (1)")->option_text("N");
  suggest(app.add_option("--cache", cache_,
                         "State of the caches before a sample (warm on the CPU, cold on a GPU)"),
          {cache_names.begin(), cache_names.end()})
      ->option_text("warm|cold");
  suggest(add_repeating(app, "--exclude", excluded_, "FILTER", "Leave these variants out"),
          {variant_suggestion});
  suggest(add_repeating(app, "--require", required_, "FILTER",
                        "Fail if one of these variants is skipped"),
          {variant_suggestion});
  app.footer("A flag for an axis replaces that axis of the preset's cases. Repeat it to sweep.");
}

Selection SelectionFlags::read() const {
  Selection selection{.filters = filters_, .excluded = excluded_, .required = required_};
  selection.preset = static_cast<Preset>(index_among("preset", preset_, preset_names));
  if (cache_)
    selection.cache = static_cast<CacheState>(
        index_among("cache state", *cache_, {cache_names.begin(), cache_names.end()}));
  // The limit is 2^53, so that JSON readers that hold numbers as doubles keep the seed exact.
  selection.seed = parse_whole("--seed", seed_, 0, std::int64_t{1} << 53);
  for (const std::string& text : types_) selection.types.push_back(parse_type(text));
  int largest_job = 1;
  for (const std::string& text : ranks_) {
    selection.ranks.push_back(static_cast<int>(parse_whole("--ranks", text, 1, most_ranks)));
    largest_job = std::max(largest_job, selection.ranks.back());
  }
  if (launcher_) {
    selection.launcher = CLI::detail::split_up(*launcher_);
    if (selection.launcher.empty()) throw InputError("--launcher needs a command, such as srun");
  }
  if (source_folder_) {
    require_writable_folder(*source_folder_, {});
    setenv(source_folder_variable, std::filesystem::absolute(*source_folder_).c_str(), 1);
  }
  for (const std::string& text : sizes_) selection.sizes.push_back(parse_size(text, largest_job));
  for (const std::string& text : settings_)
    selection.settings.push_back(parse_setting("--set", text));
  selection.knobs = parse_knob_sweep("--knob", knobs_);
  for (const std::string& text : threads_) selection.threads.push_back(parse_threads(text));
  for (const std::string& text : devices_) {
    selection.devices.push_back(static_cast<int>(parse_whole("--device", text, 0, 1023)));
  }
  for (const std::string& text : datasets_) {
    selection.datasets.push_back(dataset_names()[index_among("dataset", text, dataset_names())]);
  }
  for (const std::string& text : isas_) {
    selection.isas.push_back(known_isas()[index_among("instruction set", text, known_isas())]);
  }
  if (cpus_) restrict_to_cpus(parse_cpu_list(*cpus_));
  return selection;
}

bool parse_flags(CLI::App& app, int argc, char** argv, const std::string& foreign_prefix) {
  std::optional<std::string> config;
  add_common_flags(app, config);
  app.allow_extras();
  try {
    app.parse(argc, argv);
    for (const std::string& extra : app.remaining()) {
      if (extra == "--" || (!foreign_prefix.empty() && extra.starts_with(foreign_prefix))) continue;
      if (!extra.starts_with('-')) throw InputError(fmt::format("unexpected argument '{}'", extra));
      throw unknown_name("flag", extra.substr(0, extra.find('=')), flag_names(app));
    }
    if (config) apply_config(app, *config);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see {} --help", error.what(), app.get_name()));
  }
  return true;
}

}  // namespace pixbench
