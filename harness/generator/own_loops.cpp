#include "harness/generator/own_loops.h"

#include <algorithm>
#include <set>

#include "harness/generator/enumerators.h"
#include "harness/schedules/axis_roles.h"
#include "harness/schedules/nest.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;

/// Halide names a loop by the whole path of splits that made it, as in `y.yo.yi`.
class LoopReader {
 public:
  LoopReader(const ir::StageSchedule& own, const schedules::Stage& stage,
             const schedules::Definition& definition)
      : own_(own), roles_(stage), taken_(definition.loops.begin(), definition.loops.end()) {
    for (std::size_t i = 0; i < definition.loops.size(); ++i)
      name_descendants(i < own.rvars().size() ? own.rvars()[i].var : definition.loops[i],
                       definition.loops[i]);
    for (const ir::Split& split : own.splits()) {
      if (split.split_type == ir::Split::FuseVars)
        name_descendants(split.old_var, unused_name("fused", "2"));
    }
  }

  [[nodiscard]] const std::string& name_of(const std::string& loop) const {
    return names_.at(loop);
  }
  [[nodiscard]] bool knows(const std::string& loop) const { return names_.contains(loop); }

 private:
  std::string unused_name(std::string name, const std::string& suffix) {
    while (!taken_.insert(name).second) name += suffix;
    return name;
  }

  [[nodiscard]] const ir::Split* split_of(const std::string& loop) const {
    for (const ir::Split& split : own_.splits()) {
      if (split.split_type != ir::Split::FuseVars && split.old_var == loop) return &split;
    }
    return nullptr;
  }

  /// Returns the loops that come from this one and are not split again, innermost first.
  [[nodiscard]] schedules::Names leaves_of(const std::string& loop) const {
    const ir::Split* split = split_of(loop);
    if (split == nullptr) return {loop};
    schedules::Names leaves =
        split->split_type == ir::Split::SplitVar ? leaves_of(split->inner) : schedules::Names();
    for (const std::string& leaf : leaves_of(split->outer)) leaves.push_back(leaf);
    return leaves;
  }

  [[nodiscard]] bool is_flattened(const std::string& loop) const {
    return std::any_of(own_.dims().begin(), own_.dims().end(), [&](const ir::Dim& dim) {
      return dim.var == loop &&
             (dim.for_type == ir::ForType::Vectorized || dim.for_type == ir::ForType::Unrolled);
    });
  }

  /// A loop that is split again borrows the name of its outermost leaf, which does not exist yet.
  void name_inner_nodes(const std::string& loop) {
    const ir::Split* split = split_of(loop);
    if (split == nullptr) return;
    for (const std::string& part : {split->inner, split->outer}) {
      if (part.empty()) continue;
      if (split->split_type == ir::Split::RenameVar && split_of(part) != nullptr)
        names_[part] = names_.at(loop);
      names_.try_emplace(part, names_.at(leaves_of(part).back()));
      name_inner_nodes(part);
    }
  }

  void name_descendants(const std::string& root, const std::string& name) {
    const schedules::Names leaves = leaves_of(root);
    const std::string stem = name == roles_.x ? "x" : (name == roles_.y ? "y" : name);
    bool has_main_loop = false;
    for (const std::string& leaf : leaves) {
      if (!has_main_loop && is_flattened(leaf) && leaf != leaves.back()) {
        names_[leaf] = unused_name(name + "i", "i");
      } else {
        names_[leaf] = std::exchange(has_main_loop, true) ? unused_name(stem + "o", "o") : name;
      }
    }
    names_[root] = name;
    name_inner_nodes(root);
  }

  const ir::StageSchedule& own_;
  schedules::AxisRoles roles_;
  std::set<std::string> taken_;
  std::map<std::string, std::string> names_;
};

void read_splits(const ir::StageSchedule& own, const LoopReader& reader, const CaseSizes& sizes,
                 const Omit& omit, schedules::Loops& loops) {
  for (const ir::Split& split : own.splits()) {
    if (split.split_type == ir::Split::FuseVars) {
      loops.fuses.push_back({reader.name_of(split.inner), reader.name_of(split.outer),
                             reader.name_of(split.old_var)});
    } else if (split.split_type == ir::Split::SplitVar) {
      if (!value_in({}, split.factor)) omit("a split factor that depends on the case");
      loops.splits.push_back(
          {reader.name_of(split.old_var), reader.name_of(split.outer), reader.name_of(split.inner),
           static_cast<int>(std::clamp<std::int64_t>(value_in(sizes, split.factor).value_or(1), 1,
                                                     schedules::largest_factor)),
           tails.word_for(split.tail)});
    }
  }
}

}  // namespace

OwnLoops read_loops(const ir::StageSchedule& own, const schedules::Stage& stage,
                    const schedules::Definition& definition, const CaseSizes& sizes,
                    const Omit& omit) {
  const LoopReader reader(own, stage, definition);
  const std::vector<ir::Dim> dims(own.dims().begin(), own.dims().end() - 1);
  const bool is_understood =
      std::all_of(dims.begin(), dims.end(),
                  [&](const ir::Dim& dim) { return reader.knows(dim.var); }) &&
      std::all_of(own.splits().begin(), own.splits().end(), [&](const ir::Split& split) {
        return reader.knows(split.old_var) && reader.knows(split.outer);
      });
  if (!is_understood) {
    omit("the loops");
    return {};
  }
  OwnLoops read{{.never_partition = schedules::Names(),
                 .atomic = own.atomic(),
                 .allow_race_conditions = own.allow_race_conditions()}};
  schedules::Loops& loops = read.loops;
  read_splits(own, reader, sizes, omit, loops);
  schedules::Names order;
  for (const ir::Dim& dim : dims) {
    const std::string& name = read.names[dim.var.substr(dim.var.rfind('.') + 1)] =
        reader.name_of(dim.var);
    order.push_back(name);
    if (dim.for_type == ir::ForType::Vectorized) loops.vectorize.push_back(name);
    if (dim.for_type == ir::ForType::Unrolled) loops.unroll.push_back(name);
    if (dim.for_type == ir::ForType::Parallel) loops.parallel.push_back(name);
    if (dim.partition_policy == Halide::Partition::Never) loops.never_partition->push_back(name);
    if (dim.partition_policy == Halide::Partition::Always) loops.always_partition.push_back(name);
  }
  if (order != final_loops(definition, loops)) loops.order = order;
  return read;
}

}  // namespace pixbench::generator
