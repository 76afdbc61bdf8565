#include <filesystem>
#include <variant>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cli/command.h"
#include "harness/cli/history_flags.h"
#include "harness/engines/gate/shards.h"
#include "harness/model/record.h"
#include "harness/model/run_json.h"
#include "reports/gate/gate_reports.h"
#include "reports/history/history_reports.h"
#include "reports/html_report.h"
#include "reports/score/score_reports.h"

namespace pixbench {
namespace {

class ReportCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("FILE", files_,
                   "A results.json or gate.json or its folder, or Google Benchmark's JSON; with "
                   "--store, a filter")
        ->option_text("...");
    site_.add_store(app, "Make the site of this history store, index.html");
    site_.add_view(app);
    app.add_option("--commit-url", commit_url_,
                   "The site's link to a commit, with {} for its id (from the remote origin)")
        ->option_text("URL");
    app.add_option("--out", out_, "Folder for the page (the first file's, or pixbench-site)")
        ->option_text("DIR");
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& /*typed*/) override {
    if (files_.empty() && !site_.store)
      throw InputError("report needs either files or --store DIR");
    site_.options.filter.variants = files_;
    for (const char* flag : {"--commit-url", "--machine", "--branch", "--since", "--build"}) {
      if (app.count(flag) > 0 && !site_.store)
        throw InputError(fmt::format("{} is for the site, and no --store DIR is given", flag));
    }
    if (!commit_url_) return;
    const std::string& url = *commit_url_;
    if (!(url.starts_with("https://") || url.starts_with("http://")) ||
        url.find("{}") == std::string::npos)
      throw InputError(fmt::format(
          "--commit-url takes a web address with {{}} where the commit goes, not '{}'", url));
  }

  int execute() override {
    fmt::print("{}\n", (site_.store ? write_site() : write_report()).string());
    return exit_status::fine;
  }

 private:
  [[nodiscard]] std::filesystem::path write_site() const {
    const History history = site_.open();
    const std::filesystem::path out = out_.value_or("pixbench-site");
    require_writable_folder(out, {"index.html"});
    write_file(out / "index.html", history_site(history, commit_url_));
    return out / "index.html";
  }

  [[nodiscard]] std::filesystem::path write_report() const {
    std::vector<StoredRun> runs;
    std::vector<Gate> gates;
    std::optional<ScoreFigures> score;
    std::optional<std::filesystem::path> out = out_;
    for (const std::string& name : files_) {
      const std::filesystem::path file = record_file(name);
      const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
      if (!out) out = folder;
      Record record = parse_file(file, read_text_file(file), [&](const Json& in) {
        if (files_.size() == 1) score = score_figures_from_json(in);
        return record_from_json(in);
      });
      if (Gate* gate = std::get_if<Gate>(&record)) {
        gates.push_back(std::move(*gate));
      } else {
        runs.push_back({std::get<Run>(std::move(record)), folder});
      }
    }
    if (!runs.empty() && !gates.empty())
      throw InputError("runs and gates do not go on one page: report them apart");
    if (gates.size() > 1 && !out_)
      throw InputError(
          "merging shards needs --out DIR, so that the first shard keeps its own reports");

    require_writable_folder(*out, {"report.html"});
    if (gates.empty()) {
      write_file(*out / "report.html",
                 score ? score_page({runs.front().run, *score}) : html_report(runs));
    } else {
      write_gate_reports(*out, merge_shards(gates));
    }
    return *out / "report.html";
  }

  std::vector<std::string> files_;
  HistoryFlags site_;
  std::optional<std::string> commit_url_, out_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace pixbench
