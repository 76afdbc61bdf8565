#include <filesystem>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "datasets/codecs.h"
#include "datasets/preview.h"
#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/scope_flags.h"
#include "harness/measure/resolved_selection.h"
#include "harness/measure/variant_runner.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

std::string file_name(const Port& port) {
  return port.name + (holds_counts(port.shape) ? ".csv" : ".tiff");
}

void save(const fs::path& path, const ConstView& pixels) {
  if (!holds_counts(pixels.shape())) {
    return replace_file(path,
                        [&](const fs::path& temporary) { codecs().write_tiff(temporary, pixels); });
  }
  std::string text = "plane,bin,count\n";
  for (std::int64_t plane = 0; plane < pixels.planes; ++plane) {
    for (std::int64_t bin = 0; bin < pixels.width; ++bin) {
      text += fmt::format("{},{},{}\n", plane, bin, pixels.at<std::uint32_t>(bin, 0, plane));
    }
  }
  write_file(path, text);
}

void require_one_of_each(const std::string& filter, const ResolvedSelection& selected) {
  if (selected.variants().size() > 1) {
    std::vector<std::string> names;
    for (const VariantInfo& variant : selected.variants()) names.push_back(variant.name);
    throw InputError(fmt::format("apply takes one variant, and '{}' stands for: {}", filter,
                                 fmt::join(names, ", ")));
  }
  if (selected.cases().size() > 1)
    throw InputError("apply runs one case: give it one file, and each flag one value");
}

int apply_variant(const ResolvedSelection& selected, const fs::path& out) {
  const VariantInfo& variant = selected.variants().front();
  const Case& the_case = selected.cases().front();
  std::vector<std::string> names;
  for (const Port& port : the_case.plan.outputs) {
    names.push_back(file_name(port));
    std::error_code absent;
    if (fs::equivalent(out / names.back(), the_case.image->path, absent)) {
      throw InputError(fmt::format("the output would replace the input {}; choose another --out",
                                   the_case.image->path));
    }
  }
  require_writable_folder(out, names);

  // Nothing is timed here, so the variant need not wait for the much slower reference.
  const Selection& selection = selected.scope().selection;
  CaseBuffers buffers(the_case, selection.seed, {});
  VariantRunner runner(selected.process_for(variant), variant.name, the_case,
                       configure_run(variant, the_case, selection, Purpose::applying), buffers);
  runner.run_unchecked();
  if (const Outcome& outcome = runner.outcome(); !outcome.ok()) {
    fmt::print(stderr, "pixbench: {} {}: {}\n", variant.name, outcome_word(outcome),
               printable(outcome.reason));
    return outcome.failed() ? exit_status::failed : exit_status::all_skipped;
  }
  const std::vector<GuardedImage>& outputs =
      buffers.in_driver().workload()->planar_outputs(runner.config().arrangement);
  for (std::size_t i = 0; i < names.size(); ++i) {
    save(out / names[i], outputs[i].view());
    fmt::print("{}\n", (out / names[i]).string());
  }
  return exit_status::fine;
}

class ApplyCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    suggest(app.add_option("VARIANT", variant_, "A name from 'pixbench list'"),
            {variant_suggestion})
        ->required()
        ->option_text(" ");
    scope_flags_.add_for_one_file(app);
    scope_flags_.add_timeout(app);
    app.add_option("--out", out_, "Folder for the outputs (required)")->option_text("DIR");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    if (out_.empty()) throw InputError("apply needs --out DIR");
    scope_ = scope_flags_.read();
    scope_.selection.filters = {variant_};
  }

  [[nodiscard]] const Scope* scope() const override { return &scope_; }

  int execute() override {
    ConsoleProgress progress;
    const ResolvedSelection selected(scope_, Purpose::applying, progress);
    require_one_of_each(variant_, selected);
    return apply_variant(selected, out_);
  }

 private:
  ScopeFlags scope_flags_;
  std::string variant_;
  std::string out_;
  Scope scope_;
};

}  // namespace

std::unique_ptr<Command> make_apply_command() { return std::make_unique<ApplyCommand>(); }

}  // namespace pixbench
