#include "harness/generator/own_schedule.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/generator/enumerators.h"
#include "harness/generator/own_loops.h"
#include "harness/schedules/nest.h"
#include "harness/schedules/wrappers.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;
using schedules::StageSchedule;

void save(const ir::Function& function, SavedSchedules& all) {
  SavedSchedule& saved = all[function.name()] = {function.schedule()};
  std::vector<ir::Definition> definitions = function.updates();
  if (!function.has_extern_definition())
    definitions.insert(definitions.begin(), function.definition());
  for (const ir::Definition& definition : definitions) {
    saved.definitions.push_back(definition.schedule());
    saved.is_specialised |= !definition.specializations().empty();
  }
  for (const auto& [consumer, wrapper] : function.wrappers()) save(ir::Function(wrapper), all);
}

bool is_clone(const ir::Function& wrapper, const std::string& wrapped) {
  const auto* call =
      wrapper.has_pure_definition() ? wrapper.values().front().as<ir::Call>() : nullptr;
  return call == nullptr || call->name != wrapped;
}

class ScheduleReader {
 public:
  ScheduleReader(const SavedSchedules& saved, const Functions& functions,
                 schedules::Outline outline, const CaseSizes& sizes)
      : saved_(saved), sizes_(sizes), outline_(std::move(outline)) {
    for (std::size_t index = 0; index < functions.size(); ++index) {
      add_name(functions[index].name(), outline_[index].name);
      if (outline_[index].is_input)
        stage_names_[input_read_by(functions[index]).name()] = outline_[index].name;
    }
    // A clone must exist before the wrappers of its producers name it as their consumer.
    std::for_each(functions.rbegin(), functions.rend(),
                  [&](const ir::Function& function) { read_wrappers(function.name()); });
    for (const schedules::Stage& stage : outline_) read_definitions(stage);
    std::for_each(outline_.rbegin(), outline_.rend(),
                  [&](const schedules::Stage& stage) { read_stage(stage); });
  }

  [[nodiscard]] schedules::OwnSchedule result() const {
    return {schedule_to_json(schedule_), omitted_};
  }

 private:
  void add_name(const std::string& function, const std::string& stage) {
    stage_names_[function] = stage;
    function_names_[stage] = function;
  }

  [[nodiscard]] const SavedSchedule& saved_for(const schedules::Stage& stage) const {
    return saved_.at(function_names_.at(stage.name));
  }

  void omit(const std::string& stage, const std::string& what) {
    omitted_.push_back(fmt::format("{} of {}", what, stage));
  }

  void add_wrapper(schedules::Wrapper wrapper, const std::string& function) {
    while (function_names_.contains(wrapper.name)) wrapper.name += "2";
    schedule_.wrappers.push_back(wrapper);
    try {
      outline_ = with_wrappers(outline_, schedule_.wrappers);
    } catch (const InputError&) {
      schedule_.wrappers.pop_back();
      return omit(wrapper.of, "a wrapper");
    }
    add_name(function, wrapper.name);
    read_wrappers(function);
  }

  void read_wrappers(const std::string& wrapped) {
    const std::string of = stage_names_.at(wrapped);
    std::map<std::string, schedules::Wrapper> for_some;
    std::string for_all;
    for (const auto& [consumer, pointer] : saved_.at(wrapped).func.wrappers()) {
      const ir::Function function(pointer);
      if (consumer.empty()) for_all = function.name();
      if (!stage_names_.contains(consumer)) continue;
      const bool clone = is_clone(function, wrapped);
      for_some
          .try_emplace(function.name(),
                       schedules::Wrapper{of + (clone ? "_clone" : "_in"), of, {}, clone})
          .first->second.in.push_back(stage_names_.at(consumer));
    }
    for (const auto& [function, wrapper] : for_some) add_wrapper(wrapper, function);
    if (!for_all.empty()) add_wrapper({of + "_in", of}, for_all);
  }

  void read_definitions(const schedules::Stage& stage) {
    const SavedSchedule& saved = saved_for(stage);
    for (std::size_t index = 0; index < stage.definitions.size(); ++index) {
      OwnLoops& own = loops_[stage.name].emplace_back(
          read_loops(saved.definitions[index], stage, stage.definitions[index], sizes_,
                     [&](const std::string& what) { omit(stage.name, what); }));
      for (const ir::PrefetchDirective& prefetch : saved.definitions[index].prefetches()) {
        const std::optional<std::int64_t> offset = value_in(sizes_, prefetch.offset);
        if (offset && stage_names_.contains(prefetch.name) && own.names.contains(prefetch.at) &&
            own.names.contains(prefetch.from)) {
          own.loops.prefetches.push_back({stage_names_.at(prefetch.name), own.names.at(prefetch.at),
                                          own.names.at(prefetch.from), static_cast<int>(*offset)});
        } else {
          omit(stage.name, "a prefetch");
        }
      }
    }
  }

  /// Returns the name of the level's loop in one definition of its stage, or an empty string.
  [[nodiscard]] std::string loop_at(const Halide::LoopLevel& level, std::size_t definition) const {
    const auto stage = stage_names_.find(level.func_name());
    if (stage == stage_names_.end() || !loops_.contains(stage->second)) return "";
    const std::vector<OwnLoops>& all = loops_.at(stage->second);
    if (definition >= all.size() || !all[definition].names.contains(level.var_name())) return "";
    return schedules::Site{stage->second, definition, all[definition].names.at(level.var_name())}
        .name();
  }

  /// Returns an empty string for the level `inlined`.
  std::string site_of(Halide::LoopLevel level, const schedules::Stage& stage) {
    if (level.lock().is_inlined()) return "";
    if (level.is_root()) return schedules::at_root;
    const schedules::Sites sites = nest_.sites_for(stage);
    for (const schedules::Site& site : sites) {
      if (site.name() == loop_at(level, site.definition)) return site.name();
    }
    // A level outside all loops of a stage lies where that stage is computed.
    const auto owner = stage_names_.find(level.func_name());
    if (level.var_name() != Halide::Var::outermost().name()) omit(stage.name, "the site");
    const auto entry =
        owner == stage_names_.end() ? schedule_.stages.end() : schedule_.stages.find(owner->second);
    return entry != schedule_.stages.end() && find_site(sites, entry->second.compute) != sites.end()
               ? entry->second.compute
               : schedules::at_root;
  }

  void read_number(const Halide::Expr& number, const schedules::Stage& stage,
                   const std::string& axis, std::map<std::string, int>& to) {
    if (!number.defined()) return;
    if (const std::optional<std::int64_t> value = value_in({}, number)) {
      to[axis] = static_cast<int>(*value);
    } else if (!stage.is_output) {
      omit(stage.name, "a size that depends on the case");
    }
  }

  /// An output keeps its own bounds under any schedule, so none of them is missed.
  void read_axes(const schedules::Stage& stage, const ir::FuncSchedule& own, StageSchedule& entry) {
    for (const ir::StorageDim& dim : own.storage_dims()) {
      entry.storage.push_back(dim.var);
      read_number(dim.alignment, stage, dim.var, entry.align_storage);
      if (dim.fold_forward) read_number(dim.fold_factor, stage, dim.var, entry.fold_storage);
      if (dim.bound.defined()) omit(stage.name, "bound_storage");
    }
    if (std::equal(
            entry.storage.begin(), entry.storage.end(), stage.axes.begin(),
            [](const std::string& name, const schedules::Axis& axis) { return name == axis.name; }))
      entry.storage.clear();
    for (const ir::Bound& bound : own.bounds()) {
      std::map<std::string, int> first;
      read_number(bound.min, stage, bound.var, first);
      read_number(bound.extent, stage, bound.var, entry.bound_extent);
      if (!first.empty() && entry.bound_extent.contains(bound.var))
        entry.bounds[bound.var] = {first[bound.var],
                                   entry.bound_extent.extract(bound.var).mapped()};
      if (bound.remainder.defined() && value_in({}, bound.remainder) == 0) {
        read_number(bound.modulus, stage, bound.var, entry.align_bounds);
      } else if (bound.modulus.defined() && !stage.is_output) {
        omit(stage.name, "an alignment of the bounds");
      }
    }
  }

  void read_sharing(const schedules::Stage& stage, const SavedSchedule& saved,
                    StageSchedule& entry) {
    for (const ir::StageSchedule& definition : saved.definitions) {
      auto [level, alignment] = definition.fuse_level();
      if (level.lock().is_inlined()) continue;
      if (&definition != &saved.definitions.front() || level.get_stage_index() > 0) {
        omit(stage.name, "compute_with for an update");
        continue;
      }
      entry.with = loop_at(level, 0);
      if (!alignment.empty()) entry.with_alignment = alignments.word_for(alignment.begin()->second);
    }
  }

  void read_stage(const schedules::Stage& stage) {
    const SavedSchedule& saved = saved_for(stage);
    const ir::FuncSchedule& own = saved.func;
    if (saved.is_specialised) omit(stage.name, "specialize");
    if (own.memoized()) omit(stage.name, "memoize");
    if (own.ring_buffer().defined()) omit(stage.name, "ring_buffer");
    const std::string compute =
        stage.is_output ? schedules::at_root : site_of(own.compute_level(), stage);
    if (compute.empty() && stage.can_be_inlined()) return nest_.add(stage, nullptr);

    StageSchedule& entry = schedule_.stages[stage.name] = {
        .compute = compute.empty() ? schedules::at_each_use : compute,
        .store = site_of(own.store_level(), stage),
        .hoist = site_of(own.hoist_storage_level(), stage),
        .memory = memories.word_for(own.memory_type()),
        .async = own.async()};
    if (entry.hoist == entry.compute || entry.hoist == entry.store) entry.hoist.clear();
    if (entry.store == entry.compute) entry.store.clear();
    read_axes(stage, own, entry);
    read_sharing(stage, saved, entry);
    for (const OwnLoops& each : loops_[stage.name]) entry.loops.push_back(each.loops);
    nest_.add(stage, &entry);
  }

  const SavedSchedules& saved_;
  const CaseSizes& sizes_;
  schedules::Outline outline_;
  /// These map Halide's names to the outline's, and back.
  std::map<std::string, std::string> stage_names_, function_names_;
  std::map<std::string, std::vector<OwnLoops>> loops_;
  schedules::Nest nest_;
  schedules::Schedule schedule_;
  std::vector<std::string> omitted_;
};

}  // namespace

SavedSchedules save_schedules(const Halide::Pipeline& pipeline) {
  SavedSchedules saved;
  for (const ir::Function& function : functions_of(pipeline)) save(function, saved);
  return saved;
}

schedules::OwnSchedule own_schedule(const SavedSchedules& saved, const Halide::Pipeline& pipeline,
                                    const schedules::Outline& outline, const CaseSizes& sizes) {
  try {
    return ScheduleReader(saved, functions_of(pipeline), outline, sizes).result();
  } catch (const InputError& error) {
    return {nullptr, {error.what()}};
  }
}

}  // namespace pixbench::generator
