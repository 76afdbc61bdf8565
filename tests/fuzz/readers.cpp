#include "tests/fuzz/readers.h"

#include <sched.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <variant>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/cases/expand.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/command_line.h"
#include "harness/engines/compare/compare_engine.h"
#include "harness/engines/history/history_engine.h"
#include "harness/measure/run_config.h"
#include "harness/model/benchmark_file.h"
#include "harness/model/results_file.h"
#include "harness/model/run_json.h"
#include "harness/model/store/store_writer.h"
#include "harness/protocol/channel.h"
#include "harness/protocol/client.h"
#include "harness/protocol/validation.h"
#include "harness/worker/session.h"
#include "reports/compare/outputs.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/history/history_reports.h"
#include "reports/html_report.h"
#include "reports/results_table.h"
#include "tests/support/scratch_file.h"

namespace pixbench::testing {
namespace {

template <class Action>
bool is_accepted(Action action) {
  try {
    action();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void plan_selection(const Catalog& catalog, const Selection& selection, Purpose purpose,
                    const Planner& planner) {
  const std::vector<VariantInfo> variants = select_variants(catalog, selection, purpose);
  for (const Case& each : expand_cases(catalog, variants, selection, purpose, planner).cases) {
    Workload::fits_in_memory(each);
    if (each.label().empty()) std::abort();
    for (const VariantInfo& variant : variants) configure_run(variant, each, selection, purpose);
  }
}

void use_reply(const Reply& reply) {
  require_sound(reply,
                reply.measured.samples_s.empty() ? Request(DescribeRequest{}) : RunRequest{});
  if (reply.plan) {
    require_sound(*reply.plan);
    Workload::fits_in_memory({.plan = *reply.plan});
  }
  if (!reply.description) return;
  require_sound(reply.description->catalog);
  for (const Purpose purpose : {Purpose::timing, Purpose::checking}) {
    plan_selection(reply.description->catalog, {}, purpose, [](const Case& each) {
      Plan plan{{{"input", each.shape}}, {{"output", each.shape}}};
      require_sound(plan);
      return plan;
    });
  }
}

void use_request(const Request& request) {
  // Only plan requests are executed. The other kinds would run kernels, and only the driver sends
  // them.
  if (std::holds_alternative<PlanRequest>(request)) encode(Session().ask(request, {}));
}

void show_run(const Run& run) {
  results_table(run);
  html_report({{run, "/nonexistent"}});
  run_to_benchmark_json(run);
  run_from_json(parse_json(json_text(run_to_json(run))));
  const std::vector<LabelledRun> twice{{"a", run}, {"b", run}};
  const RunComparison comparison = compare_runs(twice);
  for (const auto write : {comparison_table, comparison_json, comparison_csv, comparison_page})
    write(comparison);
}

void show_history(const std::string& bytes) {
  const auto store =
      std::filesystem::temp_directory_path() / fmt::format("pixbench-fuzz-{}", getpid());
  const ScratchFile file(bytes);
  if (is_accepted([&] { add_to_store(store, {file.path()}, {}); })) {
    const History history = read_history(store);
    if (!history.complaints.empty()) throw std::logic_error(history.complaints.front());
    for (const auto write : {history_table, history_json, history_markdown, history_junit})
      write(history);
    history_site(history, std::nullopt);
  }
  std::filesystem::remove_all(store);
}

template <class Read>
bool try_record(const std::string& bytes, Read read) {
  Record record;
  if (!is_accepted([&] { record = parse_file("fuzzed", bytes, read); })) return false;
  if (const Gate* gate = std::get_if<Gate>(&record)) {
    for (const auto write : {gate_table, gate_markdown, gate_junit, gate_page}) write(*gate);
  } else {
    show_run(std::get<Run>(record));
  }
  show_history(bytes);
  return true;
}

}  // namespace

bool try_protocol(const std::string& bytes) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), "making a socket");
  Channel receiver{Descriptor(ends[0])};
  // The input is truncated so that it fits in the socket's buffer.
  if (!Channel(Descriptor(ends[1])).send(bytes.substr(0, 100'000))) std::abort();
  bool accepted = false;
  while (receiver.receive()) {
    while (const std::optional<std::string> line = receiver.take_line()) {
      accepted |= is_accepted([&] { use_reply(decode_reply(*line)); });
      accepted |= is_accepted([&] { use_request(decode_request(*line)); });
    }
  }
  return accepted;
}

bool try_results(const std::string& bytes) { return try_record(bytes, record_from_json); }

bool try_import(const std::string& bytes) { return try_record(bytes, run_from_benchmark_json); }

bool try_flags(const std::string& bytes) {
  // These arguments would decode or execute whatever files the fuzzed bytes happen to name.
  for (const char* word : {"image", "apply", "--complete"}) {
    if (bytes.find(word) != std::string::npos) return false;
  }
  const std::size_t end = bytes.find('\0');
  const ScratchFile config(bytes.substr(end + 1));
  std::vector<std::string> words = split_at("pixbench\n" + bytes.substr(0, end), '\n');
  if (end != std::string::npos) words.push_back("--config=" + config.path());
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });

  static Session worker;
  static const Catalog catalog = worker.ask(DescribeRequest{}, {}).description->catalog;
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  const bool accepted = is_accepted([&] {
    const auto command =
        parse_driver_command_line(static_cast<int>(words.size()), arguments.data());
    if (command && command->scope() != nullptr) {
      plan_selection(catalog, command->scope()->selection, Purpose::timing,
                     [](const Case& each) { return plan_case(worker, each); });
    }
  });
  sched_setaffinity(0, sizeof mask, &mask);
  return accepted;
}

bool try_config(const std::string& bytes) { return try_flags(std::string("run\0", 4) + bytes); }

}  // namespace pixbench::testing
