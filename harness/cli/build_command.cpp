#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/base/exit_status.h"
#include "harness/base/text.h"
#include "harness/cases/selection_flags.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/engines/build/build_engine.h"
#include "harness/platform/instruction_sets.h"
#include "harness/platform/interrupt.h"

namespace pixbench {
namespace {

class BuildCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("SOURCE", options_.sources,
                   "Halide generators, or sources with suites and variants")
        ->option_text(" ");
    app.add_option("--out", options_.out, "Folder for the worker (required)")->option_text("DIR");
    add_repeating(app, "--include", options_.includes, "DIR", "A folder with headers");
    add_repeating(app, "--link", options_.libraries, "LIBRARY", "A library's file or name");
    app.add_flag("--emulate", options_.emulate,
                 "Also build .cu files for the CUDA emulator, which needs no nvcc and no GPU");
    add_repeating(app, "--generator", options_.generators, "NAME",
                  "A generator to build (all that the sources register)");
    add_repeating(app, "--param", options_.params, "NAME=VALUE", "The value of a GeneratorParam");
    suggest(add_repeating(app, "--autoscheduler", options_.autoschedulers, "NAME[,KEY=VALUE]",
                          "Add the schedule of Mullapudi2016, Adams2019 or Li2018"),
            {"Mullapudi2016", "Adams2019", "Li2018"});
    suggest(add_repeating(app, "--isa", options_.isas, "NAME",
                          "An instruction set to compile generators for (this CPU's best)"),
            known_isas());
    app.add_option("--suite", options_.suite,
                   "A TOML file that gives a generator's inputs their values")
        ->option_text("FILE");
    app.add_option("--size", options_.size, "The size to time, in place of the estimates")
        ->option_text("WxH");
    add_repeating(app, "--set", options_.scalars, "NAME=VALUE",
                  "A scalar input's value, in place of its estimate");
    app.add_option("--tolerance", options_.tolerance,
                   "The relative error that a pixel may have (0.0001 for f32)")
        ->option_text("SHARE");
    app.add_option("--outliers", options_.outliers,
                   "The share of pixels that may exceed it (0.001%, or 0.1% with thresholds)")
        ->option_text("SHARE");
  }

  /// The worker reads these values again, but a mistake should not wait for the compiler.
  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    if (options_.sources.empty() || options_.out.empty())
      throw InputError("build needs a SOURCE and --out DIR");
    if (options_.size) parse_size(*options_.size);
    if (options_.tolerance) parse_share("--tolerance", *options_.tolerance, 1);
    if (options_.outliers) parse_share("--outliers", *options_.outliers, largest_outlier_share);
    for (const std::string& text : options_.params) parse_setting("--param", text);
    for (const std::string& text : options_.scalars) parse_setting("--set", text);
  }

  int execute() override {
    catch_interrupts();
    ConsoleProgress progress;
    const BuiltWorker built = build_worker(options_, progress);
    for (const VariantInfo& variant : built.catalog.variants) fmt::print("{}\n", variant.name);
    std::fflush(stdout);
    print_line(fmt::format("Built {}. To check and {} it: {}", built.path.string(),
                           options_.emulate ? "count" : "time",
                           shell_command({"pixbench", options_.emulate ? "traffic" : "run",
                                          "--worker", options_.out})));
    return exit_status::fine;
  }

 private:
  BuildOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace pixbench
