#include <cstdio>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/base/json.h"
#include "harness/cli/command.h"
#include "harness/cli/comparison_flags.h"
#include "harness/cli/console.h"
#include "harness/engines/profile/profile_engine.h"
#include "harness/model/profile_file.h"
#include "reports/profile/profile_reports.h"

namespace pixbench {
namespace {

class ProfileCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    scope_flags_.add_all(app);
    scope_flags_.add_timeout(app);
    app.add_option("--seconds", seconds_, "How long to sample each variant on each case (2)")
        ->option_text("S");
    add_sampler_flag(app, sampler_);
    app.add_flag("--no-funcs", no_funcs_,
                 "Do not compile Halide pipelines again for their times by Func");
    app.add_option("--out", options_.out,
                   "Folder for profile.json, report.html and speedscope.json (pixbench-profile)")
        ->option_text("DIR");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& typed) override {
    if (seconds_) options_.seconds = parse_seconds("--seconds", *seconds_);
    options_.sampler = parse_sampler(sampler_);
    options_.by_func = !no_funcs_;
    options_.typed = typed;
    scope_ = scope_flags_.read();
  }

  [[nodiscard]] const Scope* scope() const override { return &scope_; }

  int execute() override {
    ConsoleProgress progress;
    const ResolvedSelection selected(scope_, Purpose::timing, progress);
    const std::filesystem::path out = options_.out;
    require_writable_folder(out, {"profile.json", "report.html", "speedscope.json"});
    const auto [run, interruption] = profile_variants(selected, options_, progress);

    std::fputs(profile_table(run).c_str(), stdout);
    std::fflush(stdout);
    write_file(out / "profile.json", json_text(profile_run_to_json(run), 1) + "\n");
    write_file(out / "report.html", profile_page(run));
    write_file(out / "speedscope.json", speedscope_text(run));
    print_line(
        fmt::format("Wrote profile.json, report.html and speedscope.json in {}", out.string()));
    if (interruption) return exit_status::after_signal + interruption->signal;
    std::vector<Result> subjects;
    subjects.reserve(run.profiles.size());
    for (const Profile& profile : run.profiles) subjects.push_back(profile.subject);
    return exit_status_of(subjects, scope_.selection);
  }

 private:
  ScopeFlags scope_flags_;
  std::optional<std::string> seconds_, sampler_;
  bool no_funcs_ = false;
  Scope scope_;
  ProfileOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_profile_command() { return std::make_unique<ProfileCommand>(); }

}  // namespace pixbench
