// The worker that the driver talks to forwards requests to the MPI job, and is not itself a rank.

#include <variant>

#include "harness/backends/mpi/launch.h"
#include "harness/backends/mpi/shared_file.h"
#include "harness/worker/delegate.h"

namespace pixbench::mpi {
namespace {

class Relay : public Endpoint {
 public:
  Reply ask(const Request& request, const std::vector<int>& files) override {
    Request passed_on = request;
    if (const auto* prepare = std::get_if<PrepareRequest>(&request)) {
      const std::pair asked(prepare->launcher, prepare->ranks);
      if (Launch::has_ended() || asked != asked_) {
        asked_ = asked;
        launch_.emplace(prepare->launcher, prepare->ranks.value());
      }
    } else if (auto* bind = std::get_if<BindRequest>(&passed_on)) {
      for (const int file : files) bind->shared_files.push_back(share(file));
    } else if (auto* alternates = std::get_if<AlternatesRequest>(&passed_on)) {
      for (const int file : files) alternates->shared_files.push_back(share(file));
    }
    return launch_.value().ask(passed_on);
  }

 private:
  std::pair<std::vector<std::string>, std::optional<int>> asked_;
  std::optional<Launch> launch_;
};

const Registration relay_registration = [] {
  delegate().make_endpoint = [] { return std::make_unique<Relay>(); };
  return Registration{};
}();

}  // namespace
}  // namespace pixbench::mpi
