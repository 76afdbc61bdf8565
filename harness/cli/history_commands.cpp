#include <cstdio>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/history_flags.h"
#include "harness/cli/store_flags.h"
#include "harness/engines/history/annotating.h"
#include "reports/history/finding_text.h"
#include "reports/history/history_reports.h"

namespace pixbench {
namespace {

class HistoryAddCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("FILE", files_,
                   "A results.json, a gate.json or Google Benchmark's JSON, or a folder of them")
        ->required()
        ->option_text("...");
    add_store_flags(app, store_);
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    if (!store_.store) throw InputError("history add needs --store DIR");
    check_store_flags(store_);
  }

  int execute() override {
    keep_in_store(files_, store_);
    return exit_status::fine;
  }

 private:
  std::vector<std::string> files_;
  StoreOptions store_;
};

class HistoryShowCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    flags_.add_variant_filters(app);
    flags_.add_store(app);
    flags_.add_view(app);
    app.add_flag("--json", json_, "Print JSON");
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& /*typed*/) override {
    flags_.require_store(app);
  }

  int execute() override {
    const History history = flags_.open();
    std::fputs((json_ ? history_json(history) : history_table(history)).c_str(), stdout);
    return exit_status::fine;
  }

 private:
  HistoryFlags flags_;
  bool json_ = false;
};

class HistoryCheckCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    flags_.add_variant_filters(app);
    flags_.add_store(app);
    flags_.add_view(app);
    app.add_option("--out", out_, "Folder for summary.md and junit.xml (pixbench-history)")
        ->option_text("DIR");
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& /*typed*/) override {
    flags_.require_store(app);
  }

  int execute() override {
    const std::filesystem::path out = out_;
    const std::vector<std::string> names{"summary.md", "junit.xml"};
    require_writable_folder(out, names);
    // If the store cannot be read, an earlier check's reports must not pass for this one's.
    for (const std::string& name : names) std::filesystem::remove(out / name);
    const History history = flags_.open();
    write_file(out / "summary.md", history_markdown(history));
    write_file(out / "junit.xml", history_junit(history));
    std::fputs(findings_text(history).c_str(), stdout);
    std::fflush(stdout);
    print_line("Wrote summary.md and junit.xml in " + out_);
    if (raises_alarm(history)) return exit_status::failed;
    // The file that could not be read may be the one with the trouble.
    return history.complaints.empty() ? exit_status::fine : exit_status::bad_input;
  }

 private:
  HistoryFlags flags_;
  std::string out_ = "pixbench-history";
};

class HistoryAcknowledgeCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("ID", id_, "The finding, as history check names it")->required();
    flags_.add_variant_filters(app);
    app.add_option("--reason", reason_, "Why it may stand (required)")->option_text("TEXT");
    flags_.add_store(app);
    flags_.add_machine_and_branch(app);
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& /*typed*/) override {
    flags_.require_store(app);
    boost::trim(reason_);
    if (reason_.empty()) throw InputError("history acknowledge needs --reason TEXT");
  }

  int execute() override {
    const Acknowledgement acknowledgement = acknowledgement_of(id_, reason_, flags_.open());
    print_line(fmt::format("{} is acknowledged for {} series, in {}", id_,
                           acknowledgement.findings.size(),
                           annotate(*flags_.store, acknowledgement).string()));
    return exit_status::fine;
  }

 private:
  HistoryFlags flags_;
  std::string id_, reason_;
};

class HistoryRenameCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("OLD", rename_.from, "The variant's name in the older runs")->required();
    app.add_option("NEW", rename_.to, "Its name in the newer runs")->required();
    flags_.add_store(app);
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& /*typed*/) override {
    flags_.require_store(app);
  }

  int execute() override {
    require_joinable(rename_, flags_.open());
    print_line(fmt::format("{} goes on as {}, by {}", rename_.from, rename_.to,
                           annotate(*flags_.store, rename_).string()));
    return exit_status::fine;
  }

 private:
  HistoryFlags flags_;
  Rename rename_;
};

}  // namespace

std::unique_ptr<Command> make_history_add_command() {
  return std::make_unique<HistoryAddCommand>();
}

std::unique_ptr<Command> make_history_show_command() {
  return std::make_unique<HistoryShowCommand>();
}

std::unique_ptr<Command> make_history_check_command() {
  return std::make_unique<HistoryCheckCommand>();
}

std::unique_ptr<Command> make_history_acknowledge_command() {
  return std::make_unique<HistoryAcknowledgeCommand>();
}

std::unique_ptr<Command> make_history_rename_command() {
  return std::make_unique<HistoryRenameCommand>();
}

}  // namespace pixbench
