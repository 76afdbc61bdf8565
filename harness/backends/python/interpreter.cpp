#include "harness/backends/python/interpreter.h"

#include <stdexcept>

#include "harness/api/declined.h"

namespace pixbench::python {

Json Interpreter::ask(const std::string& op, Json request) const {
  request["op"] = op;
  Json reply = parse_json(answer(json_text(request).c_str()));
  const Json& outcome = reply.at("outcome");
  const auto status = outcome.value("status", Status::ok);
  if (status == Status::ok) return reply;
  const std::string reason = outcome.at("reason");
  if (status != Status::skipped) throw std::runtime_error(reason);
  if (outcome.value("declined", false)) throw Declined(reason);
  throw Unavailable(reason);
}

}  // namespace pixbench::python
