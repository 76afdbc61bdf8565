#include "harness/backends/mpi/rank_session.h"

#include <sys/resource.h>

#include <algorithm>
#include <functional>
#include <variant>

#include <fmt/format.h>

#include "harness/backends/mpi/shared_file.h"
#include "harness/platform/host.h"
#include "harness/platform/instruction_sets.h"
#include "harness/worker/preparation.h"
#include "harness/worker/sampling.h"

namespace pixbench::mpi {
namespace {

// A case up to this size is checked a second time, with a guard page after its last pixel.
constexpr std::int64_t most_twice_checked_bytes = 8 << 20;
constexpr int floor_samples = 3;

std::vector<View> views_without_pixels(const std::vector<Port>& ports) {
  std::vector<View> views(ports.size());
  std::transform(ports.begin(), ports.end(), views.begin(),
                 [](const Port& port) { return View::dense(nullptr, port.shape); });
  return views;
}

void add_hash(std::string& sum, const std::string& part) {
  if (part.empty()) return;
  sum =
      fmt::format("{:016x}", std::stoull("0" + sum, nullptr, 16) + std::stoull(part, nullptr, 16));
}

}  // namespace

Reply RankSession::ask(const Request& request) {
  if (const auto* typed = std::get_if<RunRequest>(&request)) return run(*typed);
  if (const auto* typed = std::get_if<SampleRequest>(&request)) return sample(*typed);
  if (const auto* typed = std::get_if<AlternatesRequest>(&request)) {
    take_alternates(*typed);
    return {};
  }
  checker_.reset();
  known_ = {};
  try {
    if (const auto* typed = std::get_if<PrepareRequest>(&request)) return {prepare(*typed)};
    if (const auto* to_bind = std::get_if<BindRequest>(&request)) {
      bind(*to_bind);
    } else if (const auto* to_fill = std::get_if<FillRequest>(&request)) {
      fill(*to_fill);
    } else {
      return {Outcome::skip("a job does not know the request " + op_of(request))};
    }
    return {.job = JobReport{.input_hash = band_ ? band_->input_hash() : ""}};
  } catch (const std::exception& error) {
    return {outcome_of(error)};
  }
}

Outcome RankSession::prepare(const PrepareRequest& request) {
  kernel_ = nullptr;
  output_hash_.clear();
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

  const PlannedCase planned = plan_in_registry(request.algorithm, request.shape, request.params);
  case_ = {.algorithm = request.algorithm,
           .shape = request.shape,
           .params = planned.params,
           .ranks = request.ranks,
           .plan = planned.plan};
  if (!case_.plan.reach) return Outcome::decline("the suite does not say how far its rows reach");

  const int threads = request.threads != all_threads
                          ? request.threads
                          : std::max(1, usable_threads() / world_.ranks_on_these_cpus);
  device_ = std::make_unique<RankDevice>(world_, case_.shape.height, threads, request.isa);
  rows_ = device_->rows_of(world_.rank);
  device_->set_counter("machines", world_.machines);
  return prepare_kernel(variant_to_prepare(request, planned.plan), planned, request, *device_,
                        kernel_);
}

void RankSession::bind(const BindRequest& request) {
  shared_.clear();
  const auto own_rows = [&](const GuardedImage& image) {
    return image.view().band(rows_.begin, rows_.count());
  };
  std::size_t files = 0;
  const auto map_next = [&](const Placement& placement, Access access) {
    return own_rows(
        shared_.emplace_back(placement, open_shared(request.shared_files.at(files++)), access));
  };
  views_ = {.first_row = rows_.begin};
  std::vector<ConstView> inputs;
  inputs.reserve(request.inputs.size());
  for (const Placement& placement : request.inputs) {
    inputs.push_back(map_next(placement, Access::read_only));
    views_.inputs.push_back(own_rows(shared_.emplace_back(shared_.back().writable_alias())));
  }
  for (const Placement& placement : request.outputs)
    views_.outputs.push_back(map_next(placement, Access::read_write));
  device_->bind_views(inputs, views_.outputs);
}

void RankSession::bind_views(HostViews views) {
  views_ = std::move(views);
  device_->bind_views({views_.inputs.begin(), views_.inputs.end()}, views_.outputs);
}

void RankSession::fill(const FillRequest& request) {
  case_.dataset = request.dataset;
  case_.layout = request.layout;
  seed_ = request.seed;
  if (rows_.count() == 0) {
    const Plan empty = with_height(case_.plan, 0);
    return bind_views(
        {views_without_pixels(empty.inputs), views_without_pixels(empty.outputs), rows_.begin});
  }
  band_ = make_band(case_, seed_, rows_, world_.ranks_on_this_machine, *device_);
  anchor_band_at(Anchor::start);
}

void RankSession::anchor_band_at(Anchor anchor) {
  if (!band_) return;
  band_->anchor_at(anchor);
  const Buffers& buffers = band_->buffers(Arrangement::planar);
  bind_views({views_of<View>(buffers.inputs), views_of<View>(buffers.outputs), rows_.begin});
}

Expectation RankSession::own_expectation() {
  double tolerance = band_ ? band_->expectation().bound.error : 0;
  World::take_greatest({&tolerance, 1});
  if (!band_) {
    return {std::make_shared<ExpectedOutputs>(shapes_of(with_height(case_.plan, 0).outputs), 0),
            {tolerance}};
  }
  band_->set_tolerance(tolerance);
  return band_->expectation();
}

void RankSession::take_alternates(const AlternatesRequest& request) {
  checker_.reset();
  if (request.alternates) {
    known_ = map_known_inputs(*request.alternates, case_.plan, [&](int input) {
      return open_shared(request.shared_files.at(input));
    });
  } else {
    known_ = find_band_alternates(case_, seed_, rows_, own_expectation(), *device_);
  }
  checker_.emplace(known_, case_.plan, views_, *device_);
}

/// Timing is collective, so every rank must run the same number of floor kernels.
std::optional<double> RankSession::measure_floor(CacheState cache) {
  std::vector<Kernel> ways;
  if (band_)
    ways =
        device_->floor_kernels(shapes_of(case_.shape.type, with_height(case_.plan, rows_.count())));
  auto most_ways = static_cast<double>(ways.size());
  World::take_greatest({&most_ways, 1});
  const Kernel last = ways.empty() ? Kernel([](Inputs, Outputs, Context&) {}) : ways.back();
  ways.resize(static_cast<std::size_t>(most_ways), last);
  const Reply reply = sample_fastest(*device_, ways, {.count = floor_samples, .cache = cache});
  return reply.outcome.ok() ? std::optional(reply.measured.best_s()) : std::nullopt;
}

Reply RankSession::run(const RunRequest& request) {
  const auto run_at = [&](Anchor anchor) {
    anchor_band_at(anchor);
    return with_report(request.check, false, [&] { return run_once(*device_, kernel_); });
  };
  if (!request.check || case_.plan.bytes() > most_twice_checked_bytes) return run_at(Anchor::start);
  // The second call is made even after a failure, because the other ranks make it too.
  const Reply first = run_at(Anchor::end);
  const Reply second = run_at(Anchor::start);
  return first.outcome.ok() ? second : first;
}

Reply RankSession::sample(const SampleRequest& request) {
  std::optional<double> floor_s;
  if (request.check) floor_s = measure_floor(request.cache);
  const bool times_each_call = request.switching && request.switching->check != CallCheck::batch;
  Reply reply = with_report(request.check, times_each_call, [&] {
    return take_samples(*device_, kernel_, request, checker_ ? &*checker_ : nullptr);
  });
  reply.job->floor_s = floor_s;
  return reply;
}

void RankSession::verify_band(const Expectation& own, Reply& reply) {
  const bool is_own = reply.last_input == 0;
  const Workload::Verification verification =
      band_->verify(Arrangement::planar, is_own ? own : known_.expectation(reply.last_input));
  reply.outcome = verification.outcome;
  if (is_own) {
    reply.job->max_error = verification.deviation.max_error;
    reply.job->outliers = verification.deviation.outliers;
    output_hash_ = fmt::format(
        "{:016x}", hash_images(band_->planar_outputs(Arrangement::planar), rows_.begin));
  }
  reply.job->state.output_hash = output_hash_;
}

Reply RankSession::with_report(bool check, bool times_each_call,
                               const std::function<Reply()>& time_kernel) {
  const Expectation own = check ? own_expectation() : Expectation();
  if (check && band_) band_->poison(Arrangement::planar, own);
  Reply reply = time_kernel();
  JobReport& report = reply.job.emplace(JobReport{.threads = device_->threads()});
  if (band_ && band_->restore_changed_inputs(Arrangement::planar))
    reply.outcome = changed_input(device_->count_calls(0));
  if (!reply.outcome.ok()) return reply;
  if (check && band_) verify_band(own, reply);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double compute_s =
      device_->take_compute_s(reply.measured.samples_s, times_each_call ? reply.measured.batch : 1);
  report.state.per_rank = {{rows_.begin, rows_.count(), compute_s,
                            reply.measured.best_s() - compute_s, usage.ru_maxrss * 1024}};
  return reply;
}

Reply merge(const std::vector<Reply>& replies) {
  Reply merged = replies.front();
  for (std::size_t rank = 1; rank < replies.size(); ++rank) {
    for (const auto& [name, value] : replies[rank].measured.counters)
      merged.measured.counters[name] = std::max(merged.measured.counters[name], value);
    if (!merged.job || !replies[rank].job) continue;
    const JobReport& part = *replies[rank].job;
    for (const RankState& own : part.state.per_rank) merged.job->state.per_rank.push_back(own);
    merged.job->max_error = std::max(merged.job->max_error, part.max_error);
    merged.job->outliers = std::max(merged.job->outliers, part.outliers);
    add_hash(merged.job->input_hash, part.input_hash);
    add_hash(merged.job->state.output_hash, part.state.output_hash);
  }
  auto worst = std::find_if(replies.begin(), replies.end(),
                            [](const Reply& reply) { return reply.outcome.failed(); });
  if (worst == replies.end())
    worst = std::find_if(replies.begin(), replies.end(),
                         [](const Reply& reply) { return !reply.outcome.ok(); });
  if (worst == replies.end()) return merged;
  merged.measured.samples_s.clear();
  merged.outcome = worst->outcome;
  if (merged.outcome.failed())
    merged.outcome.reason.insert(0, fmt::format("rank {}: ", worst - replies.begin()));
  return merged;
}

}  // namespace pixbench::mpi
