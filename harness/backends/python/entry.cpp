// What libpixbench-python.so offers to Python.

#include <cstdio>

#include <pixbench/build_facts.h>

#include "harness/backends/python/declarations.h"
#include "harness/backends/python/interpreter.h"
#include "harness/backends/python/python_devices.h"
#include "harness/base/exit_status.h"
#include "harness/worker/fault_report.h"
#include "harness/worker/server.h"

namespace pixbench {

/// The interpreter and its libraries take the place of a compiler's facts. See `PythonSession`.
BuildFacts build_facts() { return {}; }

namespace python {
namespace {

class PythonSession : public Session {
 public:
  Reply ask(const Request& request, const std::vector<int>& files) override {
    if (const auto* prepare = std::get_if<PrepareRequest>(&request))
      heap_offset_ = prepare->heap_offset;
    Reply reply = Session::ask(request, files);
    if (!reply.description) return reply;
    const Description facts = decode_reply(json_text(interpreter.ask("facts"))).description.value();
    reply.description->name = facts.name;
    reply.description->build = facts.build;
    for (VariantInfo& variant : reply.description->catalog.variants) {
      variant.starts_lazily = variant.role != Role::reference;
      variant.device_clock = "wall";
    }
    return reply;
  }

 protected:
  std::unique_ptr<Device> open_device(const std::string& kind, int index, int threads,
                                      const std::string& isa) override {
    if (kind.empty()) return std::make_unique<PythonCpuDevice>(threads, isa, heap_offset_);
    return Session::open_device(kind, index, threads, isa);
  }

 private:
  std::optional<int> heap_offset_;
};

}  // namespace
}  // namespace python
}  // namespace pixbench

/// Answers the driver until it closes the socket, and returns the exit status. The arguments are
/// those of `Interpreter`.
extern "C" __attribute__((visibility("default"))) int pixbench_serve(
    const char* (*answer)(const char*), int (*call)()) {
  using namespace pixbench;
  try {
    python::interpreter = {answer, call};
    python::register_declarations();
    python::PythonSession session;
    const FaultReport fault_report(session);
    serve(session);
    return exit_status::fine;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return exit_status::bad_input;
  }
}
