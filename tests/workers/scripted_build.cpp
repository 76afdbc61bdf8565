// A worker that simulates any build, configured by the environment variables below. Its device has
// a scripted clock, so that tests of the gate's verdicts do not depend on real time.
//
// VARIANTS  words of the form NAME=BEHAVIOUR. A number is the seconds that each call reports.
//           `clock:A,B` runs on the CPU, where its calls take A and B seconds of a fake clock in
//           turn.
// REVISION  the revision of the suite
// NEWER     if set, the suite has a parameter that older builds lack
// CALL_LOG  a file in which `witness` and `clock` variants note each of their calls

#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <pixbench/variant.h>

#include "harness/base/text.h"
#include "harness/platform/host.h"
#include "harness/worker/cpu_device.h"
#include "tests/support/fake_clock.h"
#include "tests/support/settings.h"

namespace pixbench {
namespace {

using testing::setting;

double reported_s = 1e-3;

class ScriptedDevice : public CpuDevice {
 public:
  ScriptedDevice() : CpuDevice(1, "") {}

  std::optional<double> time_sample(const Kernel& kernel, std::int64_t calls) override {
    time_calls(kernel, calls);
    return reported_s;
  }

  [[nodiscard]] bool uses_host_clock() const override { return false; }
  void flush_caches() override {}
  std::optional<DeviceState> finish_block() override { return DeviceState{.clock = "events"}; }
};

struct Params {
  int gain = 0;
};

Suite<Params> make_suite() {
  Suite<Params> suite{.name = "invert",
                      .revision = std::stoi(setting("REVISION", "1")),
                      .types = {PixelType::u8},
                      .planes = 1,
                      .plan =
                          [](const Shape& shape, const Params&) {
                            return Plan{{{"input", shape}}, {{"output", shape}}};
                          },
                      .presets = {.quick = {{.sizes = {{67, 45}}}}}};
  if (!setting("NEWER").empty()) suite.parameters = {{"gain", &Params::gain, 0, 9, "unused"}};
  return suite;
}

void invert(Inputs inputs, Outputs outputs, const Params& /*params*/ = {}) {
  for (std::int64_t y = 0; y < inputs[0].height; ++y) {
    for (std::int64_t x = 0; x < inputs[0].width; ++x)
      outputs[0].at<std::uint8_t>(x, y) = ~inputs[0].at<std::uint8_t>(x, y);
  }
}

/// The inode of the file that is mapped at an address.
std::string file_behind(const void* address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::string range, access, offset, device, inode;
    std::istringstream(line) >> range >> access >> offset >> device >> inode;
    if (std::stoull(range.substr(range.find('-') + 1), nullptr, 16) >
        reinterpret_cast<std::uintptr_t>(address))
      return inode;
  }
  return {};
}

Kernel witness() {
  const auto scratch = std::make_shared<std::vector<char>>(3000);
  return [scratch](Inputs inputs, Outputs outputs, Context&) {
    invert(inputs, outputs);
    // The call is slow enough that no sample block needs many warm-up calls.
    usleep(2500);
    std::ofstream(setting("CALL_LOG"), std::ios::app)
        << setting("SIDE") << ' ' << getpid() << ' ' << allowed_cpus().size() << '@'
        << sched_getcpu() << ' ' << file_behind(inputs[0].data) << '+'
        << file_behind(outputs[0].data) << ' '
        << reinterpret_cast<std::uintptr_t>(scratch->data()) % 4096 << '\n';
  };
}

/// Counts the driver's other workers that are not stopped.
int unpaused_siblings() {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string stat = first_line_of(entry.path() / "stat");
    if (std::isdigit(entry.path().filename().c_str()[0]) == 0 || stat.empty()) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    count += parent == getppid() && std::stoi(stat) != getpid() && state != 'T' ? 1 : 0;
  }
  return count;
}

Kernel on_fake_clock(const std::string& name, const std::string& times) {
  std::vector<double> calls_s;
  for (const std::string& text : split_at(times, ',')) calls_s.push_back(std::stod(text));
  return testing::lasting(calls_s, [name](Inputs inputs, Outputs outputs, Context&) {
    invert(inputs, outputs);
    if (!setting("CALL_LOG").empty())
      std::ofstream(setting("CALL_LOG"), std::ios::app)
          << name << ' ' << unpaused_siblings() << '\n';
  });
}

Prepared prepare(const std::string& name, const std::string& behaviour) {
  if (behaviour.starts_with("clock:"))
    return on_fake_clock(name, behaviour.substr(behaviour.find(':') + 1));
  if (behaviour == "witness") return witness();
  if (behaviour == "declines") return Decline{"not today"};
  if (behaviour == "unavailable") throw Unavailable("no such hardware");
  if (behaviour == "erratic") {
    // Successive processes alternate between half and twice the normal time.
    std::ofstream("processes", std::ios::app) << '.';
    reported_s = std::filesystem::file_size("processes") % 2 == 0 ? 0.5e-3 : 2e-3;
  }
  if (std::isdigit(behaviour.front()) != 0) reported_s = std::stod(behaviour);
  return [behaviour, runs = 0](Inputs inputs, Outputs outputs, Context&) mutable {
    ++runs;
    if (behaviour == "writes_nothing" || (behaviour == "works_only_once" && runs > 1)) return;
    if (behaviour == "crashes" || (behaviour == "crashes_later" && runs > 4)) std::abort();
    if (behaviour == "hangs_later" && runs > 4) pause();
    invert(inputs, outputs);
    if (behaviour == "wrong") outputs[0].at<std::uint8_t>(0, 0) ^= 1;
  };
}

Registration register_all() {
  const Suite<Params> suite = make_suite();
  register_device_kind("scripted",
                       {.find = [] { return std::vector{DeviceInfo{"scripted"}}; },
                        .open = [](int) { return std::make_unique<ScriptedDevice>(); }});
  std::istringstream words(setting("VARIANTS"));
  for (std::string word; words >> word;) {
    const std::string behaviour = word.substr(word.rfind('=') + 1);
    const std::string name = word.substr(0, word.rfind('='));
    const bool on_cpu = behaviour == "witness" || behaviour.starts_with("clock:");
    register_variant(suite, {.name = "test/" + name,
                             .role = word.starts_with("peer") ? Role::peer : Role::tuned,
                             .device = on_cpu ? "" : "scripted",
                             .prepare = [=](const Shapes&, const Params&, Context&) {
                               return prepare(name, behaviour);
                             }});
  }
  register_reference(suite, invert);
  return register_suite(suite);
}

const Registration registration = register_all();

}  // namespace
}  // namespace pixbench
