#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "harness/engines/tune/schedule_builder.h"

namespace pixbench::tune {

struct Offspring {
  Schedule schedule;
  /// This says how the schedule was made, for example `template of blur_x`.
  std::string origin;
};

/// Makes schedules for one pipeline. Every schedule that it makes passes `validate`.
class GeneticOperators {
 public:
  GeneticOperators(const Outline& outline, bool on_gpu, std::uint64_t seed);

  /// Returns the default start of a search, in which every stage is stored whole, parallel over
  /// rows and vectorised.
  [[nodiscard]] Schedule plain() const;
  Offspring fresh();
  /// `population` must be sorted fastest first, and must not be empty.
  Offspring breed(const std::vector<Schedule>& population);

 private:
  /// Stages whose names differ only in numbers, as the levels of a pyramid do.
  struct Family {
    std::string name;
    /// The stage with the greatest weight comes first.
    std::vector<const Stage*> stages;
  };

  bool chance(double probability);
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }
  std::size_t by_weight(const std::vector<double>& weights);
  const Schedule& tournament(const std::vector<Schedule>& population);
  Family pick_stages(const ScheduleBuilder& builder, bool only_computed);
  Pattern random_pattern();
  Place random_place(const Stage& stage, double fusion);
  Place natural_place(const Stage& stage);
  /// Returns a random pattern with the storage layout of a neighbouring stage, so that the two
  /// agree.
  Pattern pattern_near(const Stage& stage, const ScheduleBuilder& builder);

  void cross(ScheduleBuilder& builder, const Schedule& other);
  /// Each of these mutations returns a description of what it changed.
  std::string mutate(ScheduleBuilder& builder);
  std::string give_template(ScheduleBuilder& builder);
  std::string change_number(ScheduleBuilder& builder);
  std::string change_factor(ScheduleBuilder& builder);
  std::string change_tiles(ScheduleBuilder& builder);
  std::string change_allocation(ScheduleBuilder& builder);
  std::string change_layout(ScheduleBuilder& builder);
  std::string fuse_producers(ScheduleBuilder& builder);

  const Outline& outline_;
  bool on_gpu_;
  std::mt19937_64 random_;
  std::vector<Family> families_;
  std::map<std::string, int> uses_;
};

}  // namespace pixbench::tune
