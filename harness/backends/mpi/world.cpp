#include "harness/backends/mpi/world.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

namespace pixbench::mpi {
namespace {

bool are_done(std::span<MPI_Request> requests) {
  int done = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
  return done != 0;
}

/// Calls one of MPI's functions that take a request last, and waits for it.
template <class Start, class... Arguments>
void collectively(Start start, Arguments... arguments) {
  MPI_Request request = MPI_REQUEST_NULL;
  start(arguments..., MPI_COMM_WORLD, &request);
  await({&request, 1});
}

}  // namespace

void await(std::span<MPI_Request> requests) {
  while (!are_done(requests)) std::this_thread::yield();
}

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_on_this_machine);
  int place_on_machine = 0;
  MPI_Comm_rank(machine, &place_on_machine);
  machines = place_on_machine == 0 ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &machines, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> masks(ranks_on_this_machine);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, machine);
  ranks_on_these_cpus = static_cast<int>(std::count_if(
      masks.begin(), masks.end(), [&](const cpu_set_t& mask) { return CPU_EQUAL(&mask, &own); }));
  MPI_Comm_free(&machine);
}

World::~World() { MPI_Finalize(); }

void World::barrier() { collectively(MPI_Ibarrier); }

void World::take_greatest(std::span<double> values) {
  collectively(MPI_Iallreduce, MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
               MPI_DOUBLE, MPI_MAX);
}

bool World::is_true_anywhere(bool here) {
  double flag = here ? 1 : 0;
  take_greatest({&flag, 1});
  return flag != 0;
}

std::string World::broadcast(std::string text) {
  using namespace std::chrono_literals;
  auto bytes = static_cast<int>(text.size());
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(&bytes, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  for (auto nap = 50us; !are_done({&request, 1}); nap = std::min(nap + nap / 8, 10'000us))
    std::this_thread::sleep_for(nap);
  text.resize(bytes);
  collectively(MPI_Ibcast, text.data(), bytes, MPI_CHAR, 0);
  return text;
}

std::vector<std::string> World::gather(const std::string& text) const {
  const auto bytes = static_cast<int>(text.size());
  std::vector<int> sizes(ranks), starts(ranks);
  collectively(MPI_Igather, &bytes, 1, MPI_INT, sizes.data(), 1, MPI_INT, 0);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::string all(starts.back() + sizes.back(), ' ');
  collectively(MPI_Igatherv, text.data(), bytes, MPI_CHAR, all.data(), sizes.data(), starts.data(),
               MPI_CHAR, 0);
  std::vector<std::string> texts;
  for (int other = 0; rank == 0 && other < ranks; ++other)
    texts.push_back(all.substr(starts[other], sizes[other]));
  return texts;
}

}  // namespace pixbench::mpi
