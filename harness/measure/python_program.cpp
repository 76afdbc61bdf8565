#include "harness/measure/python_program.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "datasets/installation.h"
#include "harness/base/json.h"
#include "harness/base/text.h"
#include "harness/measure/repository.h"
#include "harness/protocol/messages.h"

namespace pixbench {
namespace {

// The copies of one server share its address layout, which can favour one side of a gate. So a
// server is replaced once it has lived this many times as long as it has computed.
constexpr double server_life_factor = 5;

/// A link is not resolved, because that would leave its virtual environment.
std::string find_interpreter(std::string name) {
  // The Python package's command sets this to its own interpreter.
  const char* usual = std::getenv("PIXBENCH_PYTHON");
  if (name.empty()) name = usual != nullptr && *usual != '\0' ? usual : "python3";
  std::vector<std::filesystem::path> places;
  if (const char* path = std::getenv("PATH");
      path != nullptr && name.find('/') == std::string::npos) {
    for (const std::filesystem::path folder : split_at(path, ':')) places.push_back(folder / name);
  }
  places.insert(places.end(), {name, std::filesystem::path(name) / "bin/python"});
  for (const std::filesystem::path& place : places) {
    if (access(place.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(place))
      return std::filesystem::absolute(place);
  }
  throw InputError(fmt::format("there is no Python interpreter '{}'", name));
}

class PythonProgram : public WorkerProgram {
 public:
  PythonProgram(const std::string& path, std::string interpreter, double import_limit_s)
      : WorkerProgram(path),
        interpreter_(std::move(interpreter)),
        import_limit_s_(import_limit_s) {}

  [[nodiscard]] bool fixes_threads_at_start() const override { return true; }

  [[nodiscard]] Source source(const Source& /*described*/) const override {
    try {
      const std::filesystem::path file = std::filesystem::canonical(path());
      const Repository repository(file.parent_path());
      Source source = repository.working_source();
      source.dirty |=
          !repository.try_git({"ls-files", "--error-unmatch", ":(literal)" + file.string()});
      return source;
    } catch (const InputError&) {
      return {};
    }
  }

  std::variant<WorkerConnection, Outcome> start(const StartConditions& conditions) override {
    // The environment of a copy can no longer preload a library.
    if (conditions.settings.empty() && !unforkable_.contains(conditions.threads)) {
      std::variant<WorkerConnection, Outcome> forked = copy_of_server(conditions);
      const Outcome* failure = std::get_if<Outcome>(&forked);
      if (failure != nullptr) servers_.erase(conditions.threads);
      if (failure == nullptr || failure->failed()) return forked;
      unforkable_.insert(conditions.threads);
    }
    return WorkerConnection::start(command("serve", conditions.threads), conditions.cpus,
                                   conditions.settings);
  }

 private:
  struct ForkServer {
    WorkerConnection connection;
    Stopwatch age;
    double cpu_s = 0;
  };

  [[nodiscard]] std::vector<std::string> command(const char* mode, int threads) const {
    const std::filesystem::path prefix = installation_folder();
    // A bytecode file can be stale if its source changed within a second, so none is written.
    return {interpreter_,
            "-B",
            (prefix / PIXBENCH_PYTHON_PACKAGE / "_worker/start.py").lexically_normal(),
            mode,
            prefix / "lib/pixbench/libpixbench-python.so",
            std::filesystem::absolute(path()),
            std::to_string(threads)};
  }

  ForkServer& server_for(int threads) {
    auto server = servers_.find(threads);
    if (server != servers_.end() &&
        server->second.age.seconds() < server_life_factor * server->second.cpu_s)
      return server->second;
    servers_.erase(threads);
    return servers_
        .emplace(threads, ForkServer{WorkerConnection::start(command("fork", threads), {}, {})})
        .first->second;
  }

  /// The outcome is a skip if the server has threads, which a copy would lack.
  std::variant<WorkerConnection, Outcome> copy_of_server(const StartConditions& conditions) {
    ForkServer& server = server_for(conditions.threads);
    std::pair<Descriptor, Descriptor> sockets = make_socket_pair();
    Outcome outcome;
    const auto ask_server = [&](const std::vector<int>& files) -> pid_t {
      std::string line;
      outcome = server.connection.exchange("fork", files, import_limit_s_, line);
      if (!outcome.ok()) return 0;
      outcome = decode_reply(line).outcome;
      const Json answer = parse_json(line);
      server.cpu_s = answer.value("cpu_s", 0.0);
      return answer.value("process", 0);
    };
    auto process = std::make_unique<Subprocess>(
        "the worker", [&](const Descriptor& log, const Descriptor& liveness_pipe) {
          return adopt_process(
              [&] {
                return ask_server({sockets.second.get(), log.get(), liveness_pipe.get()});
              },
              conditions.cpus, liveness_pipe);
        });
    // A wrapper may run the interpreter where its copies cannot be adopted.
    if (process->group() == 0) return outcome.ok() ? Outcome::skip("no copy was adopted") : outcome;
    return WorkerConnection{Channel(std::move(sockets.first)), std::move(process)};
  }

  std::string interpreter_;
  double import_limit_s_;
  /// The key of both is the number of threads, which libraries read when they are imported.
  std::map<int, ForkServer> servers_;
  std::set<int> unforkable_;
};

}  // namespace

bool is_python_file(const std::string& path) {
  if (!path.ends_with(".py")) return false;
  std::ifstream file(path);
  std::string line;
  if (access(path.c_str(), X_OK) != 0 || !std::getline(file, line) || !line.starts_with("#!"))
    return true;
  while (std::getline(file, line)) {
    boost::trim(line);
    std::ranges::replace_if(
        line, [](char each) { return each == ',' || each == ';' || each == '.'; }, ' ');
    const std::vector<std::string> words = split_at(line, ' ');
    if ((line.starts_with("import ") || line.starts_with("from ")) &&
        std::ranges::count(words, "pixbench") > 0)
      return true;
  }
  return false;
}

std::shared_ptr<WorkerProgram> open_python_file(const std::string& path,
                                                const std::string& interpreter,
                                                double import_limit_s) {
  return std::make_shared<PythonProgram>(path, find_interpreter(interpreter), import_limit_s);
}

}  // namespace pixbench
