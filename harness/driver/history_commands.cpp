#include "harness/driver/history_commands.h"

#include <fmt/format.h>

#include "datasets/recipes.h"
#include "harness/cases/names.h"
#include "harness/cases/spellings.h"
#include "harness/driver/console.h"
#include "harness/system/exit_status.h"
#include "reports/history/history_text.h"
#include "reports/history/store.h"
#include "reports/param_text.h"

namespace pixbench {
namespace {

std::string confirming_command(const Series& series, const std::string& good,
                               const std::string& bad) {
  const Result& subject = series.subject;
  const Shape& shape = subject.shape;
  std::vector<std::string> words{"scripts/gate", good, subject.variant};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  add("--type", type_name(shape.type));
  add("--size", fmt::format("{}x{}x{}", shape.width, shape.height, shape.planes));
  for (const auto& [name, value] : subject.params) add("--set", name + "=" + param_text(value));
  add(find_dataset(subject.dataset) != nullptr ? "--dataset" : "--image", subject.dataset);
  if (series.seed != Selection{}.seed) add("--seed", series.seed);
  if (subject.threads) add("--threads", threads_text(*subject.threads));
  if (subject.ranks) add("--ranks", std::to_string(*subject.ranks));
  if (subject.isa_asked) add("--isa", *subject.isa_asked);
  if (subject.device) add("--device", *subject.device);
  if ((subject.cache == "cold") != subject.device.has_value()) add("--cache", subject.cache);
  return shell_command({"git", "switch", "--detach", bad}) + " && " + shell_command(words);
}

}  // namespace

void keep_in_store(const std::vector<std::string>& files, const StoreOrder& order) {
  const std::vector<Addition> additions = add_to_store(*order.store, files, order.provenance);
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const std::string& note : additions[i].notes)
      print_note(fmt::format("{}: {}", files[i], note));
    print_line(fmt::format("{} {} as {}", files[i],
                           additions[i].was_new ? "is now stored" : "was already stored",
                           additions[i].stored_as.string()));
  }
}

History open_history(const std::string& store) {
  History history = read_history(store, confirming_command);
  for (const std::string& complaint : history.complaints) print_warning(complaint);
  return history;
}

int execute(const HistoryAddCommand& command) {
  keep_in_store(command.files, command.order);
  return exit_status::fine;
}

int execute(const HistoryShowCommand& command) {
  const History history = open_history(command.store);
  std::fputs((command.json ? history_json(history) : history_table(history)).c_str(), stdout);
  return exit_status::fine;
}

}  // namespace pixbench
