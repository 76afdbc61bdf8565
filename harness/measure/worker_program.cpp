#include "harness/measure/worker_program.h"

#include "harness/protocol/messages.h"

namespace pixbench {

std::variant<WorkerConnection, Outcome> WorkerProgram::start(const StartConditions& conditions) {
  return WorkerConnection::start({path_, serve_flag}, conditions.cpus, conditions.settings);
}

}  // namespace pixbench
