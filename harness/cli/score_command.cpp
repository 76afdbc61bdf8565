#include <cstdio>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cases/selection_flags.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/engines/score/score_engine.h"
#include "reports/score/score_reports.h"

namespace pixbench {
namespace {

class ScoreCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("--out", out_, "Folder for score.json and report.html (pixbench-score)")
        ->option_text("DIR");
    app.add_option("--sustain", sustain_, "Then run under full load, to see if the machine slows")
        ->option_text("MINUTES");
    app.add_option("--device", device_, "The GPU to score (0, if there is one)")->option_text("N");
    app.add_option("--cases", options_.cases, "A list of your own, in place of the standard cases")
        ->option_text("FILE");
    add_repeating(app, "--worker", options_.scope.workers, "PATH",
                  "A worker, a .py file or a folder of workers, in place of those beside pixbench");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& typed) override {
    options_.typed = typed;
    if (device_) options_.device = static_cast<int>(parse_whole("--device", *device_, 0, 1023));
    if (!sustain_) return;
    const std::optional<double> minutes = parse_number(*sustain_);
    if (!minutes || *minutes <= 0 || *minutes > 1440)
      throw InputError(
          fmt::format("--sustain must be above 0 and at most 1440 minutes, not '{}'", *sustain_));
    options_.sustain_s = 60 * *minutes;
  }

  [[nodiscard]] const Scope* scope() const override { return &options_.scope; }

  int execute() override {
    const std::filesystem::path out = out_;
    require_writable_folder(out, {"score.json", "report.html"});
    ConsoleProgress progress;
    const auto save = [&](const Score& score) {
      write_score(out / "score.json", score);
      write_file(out / "report.html", score_page(score));
    };
    const Score score = measure_score(options_, save, progress);
    std::fputs(score_table(score).c_str(), stdout);
    save(score);
    std::fflush(stdout);
    print_line("Wrote score.json and report.html in " + out_);
    return score.figures.parts.empty() ? exit_status::failed : exit_status::fine;
  }

 private:
  ScoreOptions options_;
  std::string out_ = "pixbench-score";
  std::optional<std::string> sustain_, device_;
};

}  // namespace

std::unique_ptr<Command> make_score_command() { return std::make_unique<ScoreCommand>(); }

}  // namespace pixbench
