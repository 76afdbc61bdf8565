#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "harness/tune/draft.h"

namespace pixbench::tune {

struct Offspring {
  Schedule schedule;
  /// How it was made, as `template of blur_x`.
  std::string origin;
};

/// Makes schedules for one pipeline. All pass `validate`.
class Breeder {
 public:
  Breeder(const Outline& outline, bool on_gpu, std::uint64_t seed);

  /// Every stage stored whole, parallel over rows and vectorised: where a search starts from
  /// nothing.
  [[nodiscard]] Schedule plain() const;
  Offspring fresh();
  /// `population` is sorted from the fastest, and not empty.
  Offspring breed(const std::vector<Schedule>& population);

 private:
  /// Stages whose names differ only in numbers, as the levels of a pyramid do.
  struct Family {
    std::string name;
    /// The one that matters most comes first.
    std::vector<const Stage*> stages;
  };

  bool chance(double probability);
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }
  std::size_t by_weight(const std::vector<double>& weights);
  const Schedule& tournament(const std::vector<Schedule>& population);
  Family pick_stages(const Draft& draft, bool only_computed);
  Pattern random_pattern();
  Place random_place(const Stage& stage, double fusion);
  Place natural_place(const Stage& stage);
  /// That of a neighbour, so that the two agree on their layout.
  Pattern pattern_near(const Stage& stage, const Draft& draft);

  void cross(Draft& draft, const Schedule& other);
  /// Each says what it did.
  std::string mutate(Draft& draft);
  std::string give_template(Draft& draft);
  std::string change_number(Draft& draft);
  std::string change_layout(Draft& draft);
  std::string fuse_producers(Draft& draft);

  const Outline& outline_;
  bool on_gpu_;
  std::mt19937_64 random_;
  std::vector<Family> families_;
  std::map<std::string, int> uses_;
};

}  // namespace pixbench::tune
