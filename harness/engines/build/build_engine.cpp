#include "harness/engines/build/build_engine.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "datasets/installation.h"
#include "harness/base/files.h"
#include "harness/engines/build/build_log.h"
#include "harness/engines/build/cmake_project.h"
#include "harness/measure/resolved_selection.h"
#include "harness/platform/host.h"
#include "harness/platform/process_start.h"
#include "harness/platform/tool.h"

namespace pixbench {
namespace {

constexpr const char* emulated_suffix = "-emulated";

std::string worker_name(const BuildOptions& options) {
  std::string name = options.generators.size() == 1
                         ? options.generators.front()
                         : std::filesystem::path(options.sources.front()).stem().string();
  if (name.ends_with("_generator")) name.erase(name.rfind('_'));
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
  return name.empty() ? "own" : name;
}

std::filesystem::path package_folder() {
  std::filesystem::path folder = installation_folder() / "lib/cmake/pixbench";
  if (!std::filesystem::exists(folder / "pixbenchConfig.cmake"))
    throw InputError(
        fmt::format("build needs pixbench's libraries and headers, and {} is not there. A bundle "
                    "has none; in a clone, run scripts/build.",
                    folder.string()));
  return folder;
}

/// The CMake that built pixbench is new enough, which the system's may not be. A wheel names none.
std::string cmake_program() {
  return std::filesystem::exists(PIXBENCH_CMAKE_COMMAND) ? PIXBENCH_CMAKE_COMMAND : "cmake";
}

/// CMake reads its tools and their flags only once, and refuses a folder that has moved.
void start_afresh_if_changed(const std::filesystem::path& project) {
  std::string settings = fmt::format("{}\n{}\n", project.string(), installation_folder().string());
  settings += toolchain_variables();
  const std::filesystem::path stamp = project / "settings.txt";
  if (std::filesystem::exists(stamp) && read_file(stamp) == settings) return;
  std::filesystem::remove_all(project / "objects");
  write_file(stamp, settings);
}

void compile_project(const std::filesystem::path& project, const std::filesystem::path& log) {
  std::vector<std::string> configure{
      cmake_program(),
      "-S",
      project,
      "-B",
      project / "objects",
      "-DCMAKE_BUILD_TYPE=Release",
      "-Dpixbench_DIR=" + package_folder().string(),
      std::string("-Dpixbench_usual_halide=") + PIXBENCH_HALIDE_FOLDER,
      "--no-warn-unused-cli"};
  if (run_tool({"ninja", "--version"}).status == 0) configure.emplace_back("-GNinja");
  write_file(log, "");
  const int configured = run_logged(configure, project, log);
  if (configured == could_not_start)
    throw InputError("build needs CMake 3.25 or later, and there is no cmake in PATH");
  if (configured != 0) throw build_failure("the build could not be set up", log);
  if (run_logged({cmake_program(), "--build", project / "objects", "--parallel",
                  std::to_string(usable_threads())},
                 project, log) != 0)
    throw build_failure("the sources did not compile", log);
}

void try_cases(const std::string& worker, const SuiteInfo& suite, Progress& progress) {
  const std::vector<Sweep>& sweeps = suite.presets.quick;
  if (std::all_of(sweeps.begin(), sweeps.end(),
                  [](const Sweep& sweep) { return sweep.sizes.empty(); }))
    return progress.warning(
        suite.name +
        " has no estimates, so give it a size with --size WxH, here or when you run it");
  const ResolvedSelection selected({{.filters = {suite.name}}, {worker}}, Purpose::listing,
                                   progress);
  for (const auto& [port, options] : selected.cases().front().plan.options) {
    if (!options.file.empty()) load_image_file(options.file);
  }
}

Catalog try_worker(const std::string& worker, Progress& progress) {
  const Reply reply = WorkerProcess(std::make_shared<WorkerProgram>(worker), default_timeout_s)
                          .ask(DescribeRequest{}, {});
  if (!reply.description) throw InputError(reply.outcome.reason);
  const Catalog& catalog = reply.description->catalog;
  if (catalog.variants.empty())
    throw InputError(
        "the sources register neither a variant nor a Halide generator. If a macro hides a "
        "generator, name it with --generator.");
  for (const VariantInfo& variant : catalog.variants) {
    if (!variant.unavailable.empty())
      progress.warning(fmt::format("{} cannot run: {}", variant.name, variant.unavailable));
  }
  for (const SuiteInfo& suite : catalog.algorithms) {
    if (suite.reference_kind == ReferenceKind::generator) try_cases(worker, suite, progress);
  }
  return catalog;
}

}  // namespace

BuiltWorker build_worker(const BuildOptions& options, Progress& progress) {
  const std::string name = worker_name(options);
  const std::string lists = cmake_project(options, name);
  package_folder();
  const std::filesystem::path out = options.out;
  const std::filesystem::path project =
      std::filesystem::absolute(out / "pixbench-build").lexically_normal();
  const std::string file_name = "pixbench-worker-" + name;
  require_writable_folder(out, {file_name, "build.log"});
  make_folder(project);

  // A worker from earlier sources must not be timed in place of one that failed to build.
  const std::filesystem::path record = project / "worker.txt";
  const auto remove_workers = [&](const std::string& stem) {
    for (const char* suffix : {"", emulated_suffix}) std::filesystem::remove(out / (stem + suffix));
  };
  if (std::filesystem::exists(record))
    remove_workers(std::filesystem::path(read_file(record)).filename());
  write_file(record, file_name);
  write_file(project / "CMakeLists.txt", lists);
  start_afresh_if_changed(project);

  const std::filesystem::path worker = out / (file_name + (options.emulate ? emulated_suffix : ""));
  progress.status(fmt::format("Building {}, with the log in {}", worker.string(),
                              (out / "build.log").string()));
  try {
    compile_project(project, out / "build.log");
    return {worker, try_worker(worker, progress)};
  } catch (...) {
    remove_workers(file_name);
    throw;
  }
}

}  // namespace pixbench
