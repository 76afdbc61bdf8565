#include <cstdio>

#include "harness/base/exit_status.h"
#include "harness/cli/command.h"
#include "harness/cli/store_flags.h"
#include "reports/history/history_text.h"

namespace pixbench {
namespace {

class HistoryAddCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("FILE", files_,
                   "A results.json or gate.json or its folder, or Google Benchmark's JSON")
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
    app.add_option("--store", store_, "The history store (required)")->option_text("DIR");
    app.add_flag("--json", json_, "Print JSON");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    if (store_.empty()) throw InputError("history show needs --store DIR");
  }

  int execute() override {
    const History history = open_history(store_);
    std::fputs((json_ ? history_json(history) : history_table(history)).c_str(), stdout);
    return exit_status::fine;
  }

 private:
  std::string store_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_history_add_command() {
  return std::make_unique<HistoryAddCommand>();
}

std::unique_ptr<Command> make_history_show_command() {
  return std::make_unique<HistoryShowCommand>();
}

}  // namespace pixbench
