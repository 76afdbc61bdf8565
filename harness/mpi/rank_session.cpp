#include "harness/mpi/rank_session.h"

#include <sys/resource.h>

#include <fmt/format.h>

#include "harness/api/registry.h"
#include "harness/cases/parameters.h"
#include "harness/mpi/shared_file.h"
#include "harness/system/host.h"
#include "harness/system/stopwatch.h"
#include "harness/worker/cpu_device.h"
#include "harness/worker/heap.h"
#include "harness/worker/session.h"

namespace pixbench::mpi {

class RankDevice : public CpuDevice, public Job {
 public:
  RankDevice(const World& world, std::int64_t height, int threads, const std::string& isa)
      : CpuDevice(threads, isa), world_(world), height_(height) {}

  [[nodiscard]] MPI_Comm communicator() const override { return MPI_COMM_WORLD; }
  [[nodiscard]] int rank() const override { return world_.rank; }
  [[nodiscard]] int ranks() const override { return world_.ranks; }
  [[nodiscard]] Rows rows_of(int rank) const override {
    return {height_ * rank / ranks(), height_ * (rank + 1) / ranks()};
  }

  void wait(std::span<MPI_Request> requests) override {
    const Stopwatch waited;
    await(requests);
    waited_s_ += waited.seconds();
  }

  struct Times {
    /// The slowest rank's, from a barrier.
    std::vector<double> samples_s;
    /// This rank's, in the best sample.
    double compute_s = 0;
  };

  Times time_together(const Kernel& kernel, int count, CacheState cache) {
    Times times;
    std::vector<double> compute_s;
    for (int sample = 0; sample < count; ++sample) {
      if (cache == CacheState::cold) evict_caches();
      waited_s_ = 0;
      World::barrier();
      const Stopwatch watch;
      kernel(inputs, outputs, *this);
      compute_s.push_back(times.samples_s.emplace_back(watch.seconds()) - waited_s_);
    }
    World::take_greatest(times.samples_s);
    times.compute_s = compute_s[std::min_element(times.samples_s.begin(), times.samples_s.end()) -
                                times.samples_s.begin()];
    return times;
  }

  std::vector<ConstView> inputs;
  std::vector<View> outputs;

 private:
  const World& world_;
  std::int64_t height_;
  double waited_s_ = 0;
};

namespace {

// Up to here a check is repeated on a copy of the band whose last pixel touches a guard page.
constexpr std::int64_t most_twice_checked_bytes = 8 << 20;

double least(const std::vector<double>& times) {
  return *std::min_element(times.begin(), times.end());
}

void add_hash(std::string& sum, const std::string& part) {
  if (part.empty()) return;
  sum =
      fmt::format("{:016x}", std::stoull("0" + sum, nullptr, 16) + std::stoull(part, nullptr, 16));
}

}  // namespace

RankSession::RankSession(const World& world) : world_(world) {}
RankSession::~RankSession() = default;

Reply RankSession::ask(const Request& request) {
  if (request.op == "run" && request.check && case_.plan.bytes() <= most_twice_checked_bytes) {
    anchor_band_at(Anchor::end);
    const Reply first = sample(request);
    anchor_band_at(Anchor::start);
    const Reply second = sample(request);
    return first.outcome.ok() ? second : first;
  }
  if (request.op == "run" || request.op == "sample") return sample(request);
  try {
    if (request.op == "prepare") return {prepare(request)};
    if (request.op != "bind" && request.op != "fill")
      return {Outcome::skip("a job does not know the request " + request.op)};
    request.op == "bind" ? bind(request) : fill(request);
    return {.job = JobReport{.input_hash = band_ ? band_->input_hash() : ""}};
  } catch (const std::exception& error) {
    return {outcome_of(error)};
  }
}

Outcome RankSession::prepare(const Request& request) {
  kernel_ = nullptr;
  band_.reset();
  shared_.clear();
  if (request.ranks != world_.ranks)
    return {Status::crashed,
            fmt::format(
                "the launcher started a job of {}, not of {} ranks; it may belong to another MPI",
                world_.ranks, request.ranks.value_or(0))};

  if (!request.isa.empty() && !host_has_isa(request.isa))
    return Outcome::skip(
        fmt::format("the CPU of rank {} has no {}; --isa picks another", world_.rank, request.isa));

  const AnySuite& suite = registry().suites.at(request.algorithm);
  case_ = {.algorithm = request.algorithm,
           .shape = request.shape,
           .params = complete_params(suite.info, request.shape.type, request.params),
           .ranks = request.ranks};
  case_.plan = suite.plan(case_.shape, case_.params);
  if (!case_.plan.reach) return Outcome::decline("the suite does not say how far its rows reach");

  const int threads = request.threads != all_threads
                          ? request.threads
                          : std::max(1, usable_threads() / world_.ranks_on_these_cpus);
  device_ = std::make_unique<RankDevice>(world_, case_.shape.height, threads, request.isa);
  rows_ = device_->rows_of(world_.rank);
  device_->set_counter("machines", world_.machines);
  if (request.heap_offset) settle_heap(*request.heap_offset);
  Prepared prepared = registry()
                          .variants.at(request.variant)
                          .prepare(shapes_of(case_.shape.type, case_.plan), case_.params, *device_);
  if (const auto* decline = std::get_if<Decline>(&prepared))
    return Outcome::decline(decline->reason);
  kernel_ = std::get<Kernel>(std::move(prepared));
  return {};
}

void RankSession::bind(const Request& request) {
  shared_.clear();
  device_->inputs.clear();
  device_->outputs.clear();
  const auto own_rows = [&](const Placement& placement, Access access) {
    Descriptor file = open_shared(request.shared_files.at(shared_.size()));
    return shared_.emplace_back(placement, std::move(file), access)
        .view()
        .band(rows_.begin, rows_.count());
  };
  for (const Placement& input : request.inputs)
    device_->inputs.push_back(own_rows(input, Access::read_only));
  for (const Placement& output : request.outputs)
    device_->outputs.push_back(own_rows(output, Access::read_write));
}

void RankSession::fill(const Request& request) {
  case_.dataset = request.dataset;
  case_.layout = request.layout;
  if (rows_.count() == 0) {
    const Plan empty = with_height(case_.plan, 0);
    for (const Port& port : empty.inputs)
      device_->inputs.push_back(ConstView::dense(nullptr, port.shape));
    for (const Port& port : empty.outputs)
      device_->outputs.push_back(View::dense(nullptr, port.shape));
    return;
  }
  band_ = make_band(case_, request.seed, rows_, world_.ranks_on_this_machine, *device_);
  anchor_band_at(Anchor::start);
}

void RankSession::anchor_band_at(Anchor anchor) {
  if (!band_) return;
  band_->anchor_at(anchor);
  device_->inputs = views_of<ConstView>(band_->buffers(Arrangement::planar).inputs);
  device_->outputs = views_of<View>(band_->buffers(Arrangement::planar).outputs);
}

/// All ranks move their bytes at once.
double RankSession::measure_floor(CacheState cache) {
  std::vector<Kernel> ways;
  if (band_)
    ways =
        device_->floor_kernels(shapes_of(case_.shape.type, with_height(case_.plan, rows_.count())));
  auto most_ways = static_cast<double>(ways.size());
  World::take_greatest({&most_ways, 1});
  const Kernel last = ways.empty() ? Kernel([](Inputs, Outputs, Context&) {}) : ways.back();
  ways.resize(static_cast<std::size_t>(most_ways), last);
  std::vector<double> best_s(ways.size());
  std::transform(ways.begin(), ways.end(), best_s.begin(), [&](const Kernel& way) {
    return least(device_->time_together(way, 3, cache).samples_s);
  });
  return least(best_s);
}

Reply RankSession::sample(const Request& request) {
  const bool is_sample = request.op == "sample";
  JobReport report{.threads = device_->threads()};
  if (request.check) {
    if (is_sample) report.floor_s = measure_floor(request.cache);
    double tolerance = band_ ? band_->tolerance() : 0;
    World::take_greatest({&tolerance, 1});
    if (band_) {
      band_->set_tolerance(tolerance);
      band_->poison(Arrangement::planar);
    }
  }
  if (is_sample && request.warm_up) device_->time_together(kernel_, 1, CacheState::warm);
  const RankDevice::Times times = device_->time_together(kernel_, request.count, request.cache);

  Outcome outcome;
  if (request.check && band_) {
    const Workload::Verdict verdict = band_->verify(Arrangement::planar);
    outcome = verdict.outcome;
    report.max_error = verdict.max_error;

    report.state.output_hash = fmt::format(
        "{:016x}", hash_images(band_->planar_outputs(Arrangement::planar), rows_.begin));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report.state.per_rank = {{rows_.begin, rows_.count(), times.compute_s,
                            least(times.samples_s) - times.compute_s, usage.ru_maxrss * 1024}};
  return {.outcome = outcome,
          .samples_s = times.samples_s,
          .counters = device_->counters(),
          .job = report};
}

Reply merge(const std::vector<Reply>& replies) {
  Reply merged = replies.front();
  for (std::size_t rank = 1; rank < replies.size(); ++rank) {
    for (const auto& [name, value] : replies[rank].counters)
      merged.counters[name] = std::max(merged.counters[name], value);
    if (!merged.job || !replies[rank].job) continue;
    const JobReport& part = *replies[rank].job;
    for (const RankState& own : part.state.per_rank) merged.job->state.per_rank.push_back(own);
    merged.job->max_error = std::max(merged.job->max_error, part.max_error);
    add_hash(merged.job->input_hash, part.input_hash);
    add_hash(merged.job->state.output_hash, part.state.output_hash);
  }
  auto worst = std::find_if(replies.begin(), replies.end(),
                            [](const Reply& reply) { return reply.outcome.failed(); });
  if (worst == replies.end())
    worst = std::find_if(replies.begin(), replies.end(),
                         [](const Reply& reply) { return !reply.outcome.ok(); });
  if (worst == replies.end()) return merged;
  merged.samples_s.clear();
  merged.outcome = worst->outcome;
  if (merged.outcome.failed())
    merged.outcome.reason.insert(0, fmt::format("rank {}: ", worst - replies.begin()));
  return merged;
}

}  // namespace pixbench::mpi
