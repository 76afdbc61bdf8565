// The worker that the driver talks to stands for the job, and is no rank of it.

#include "harness/devices/jobs.h"
#include "harness/mpi/launch.h"
#include "harness/mpi/shared_file.h"

namespace pixbench::mpi {
namespace {

class Relay : public Endpoint {
 public:
  Reply ask(const Request& request, const std::vector<int>& files) override {
    if (request.op == "prepare" &&
        (Launch::has_ended() || std::pair(request.launcher, request.ranks) != asked_)) {
      asked_ = {request.launcher, request.ranks};
      launch_.emplace(request.launcher, request.ranks.value());
    }
    Request passed_on = request;
    for (const int file : files) passed_on.shared_files.push_back(share(file));
    return launch_.value().ask(passed_on);
  }

 private:
  std::pair<std::vector<std::string>, std::optional<int>> asked_;
  std::optional<Launch> launch_;
};

const Registration relay_registration = [] {
  job_support().make_relay = [] { return std::make_unique<Relay>(); };
  return Registration{};
}();

}  // namespace
}  // namespace pixbench::mpi
