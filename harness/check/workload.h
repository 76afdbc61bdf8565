#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "harness/base/outcome.h"
#include "harness/cases/case.h"
#include "harness/check/expected_outputs.h"
#include "harness/model/deviation.h"

namespace pixbench {

struct Buffers {
  std::vector<GuardedImage> inputs;
  std::vector<GuardedImage> outputs;
  /// The hash of what the inputs must hold.
  std::uint64_t input_hash = 0;
};

/// What the outputs of a call are compared with.
struct Expectation {
  std::shared_ptr<const ExpectedOutputs> outputs;
  Bound bound;
};

inline Outcome no_room(const std::system_error& error) {
  return Outcome::skip(std::string("there is no room for the case: ") + error.what());
}

/// `call` is the number of the last call that was made, or 0 if that is not known.
Outcome changed_input(std::int64_t call);

/// Returns a skip that states the needed and the available memory, if the bytes would not fit.
Outcome find_room(std::int64_t bytes);

/// Hashes a band of rows from `first_row` on. The hashes of all bands sum to that of the whole
/// images.
std::uint64_t hash_images(const std::vector<GuardedImage>& images, std::int64_t first_row);

template <class AnyView>
std::vector<AnyView> views_of(std::span<const GuardedImage> images) {
  std::vector<AnyView> views;
  for (const GuardedImage& image : images) views.push_back(image.view());
  return views;
}

std::vector<Shape> shapes_of(const std::vector<Port>& ports);
std::int64_t output_bytes(const Plan& plan);

/// The buffers of one case. All variants of one arrangement run on the same pages.
class Workload {
 public:
  /// Makes the inputs. Throws `std::system_error` if there is no room.
  Workload(const Case& the_case, std::uint64_t seed) : Workload(the_case, seed, 0) {}
  /// Makes the inputs for one band of rows. `the_case.plan` has the band's shapes, and
  /// `the_case.shape` is the whole image's.
  Workload(Case the_case, std::uint64_t seed, std::int64_t first_row);

  /// Returns a skip if the buffers would not fit in memory.
  static Outcome fits_in_memory(const Case& the_case, std::int64_t further_bytes = 0,
                                int copies = 1);

  [[nodiscard]] const std::vector<GuardedImage>& inputs() const { return first_.inputs; }

  /// Returns a skip if `buffers(arrangement)` would have to allocate more memory than is available.
  [[nodiscard]] Outcome has_room_for(Arrangement arrangement) const;

  /// Returns the buffers to give a variant, and makes them on first use. Throws `std::system_error`
  /// if there is no room.
  const Buffers& buffers(Arrangement arrangement) const;

  /// Returns the outputs that a variant wrote to `buffers(arrangement)`, in planar form.
  [[nodiscard]] const std::vector<GuardedImage>& planar_outputs(Arrangement arrangement) const;

  /// The reference's outputs must be stored here before the first call of `poison`.
  [[nodiscard]] const std::shared_ptr<ExpectedOutputs>& expected() const { return expected_; }
  /// Returns what is expected for the case's own inputs.
  [[nodiscard]] Expectation expectation() const { return {expected_, bound_}; }

  /// Returns the hash of the case's own inputs.
  [[nodiscard]] std::string input_hash() const;

  /// A band's tolerance starts from its own inputs, so it may be lower than the whole image's.
  void set_tolerance(double error) { bound_.error = error; }
  [[nodiscard]] const Plan& plan() const { return case_.plan; }

  /// Switches to buffers whose guard page is at the `anchor` end. The default is the start.
  void anchor_at(Anchor anchor) { anchor_ = anchor; }

  /// Copies the inputs to new buffers, so that variants run on different physical pages. If there
  /// is no room for both sets, the old buffers stay.
  void move_to_fresh_pages();

  /// Has `write` fill the planar view of each input, and copies the result to all other buffers.
  void write_inputs(const std::function<void(std::size_t input, const View& view)>& write);

  /// If a variant has changed its inputs, this makes the case's own again and returns true.
  bool restore_changed_inputs(Arrangement arrangement);

  void poison(Arrangement arrangement, const Expectation& expected) const;

  struct Verification {
    Outcome outcome;
    Deviation deviation;
  };
  /// Compares every output pixel and marker.
  [[nodiscard]] Verification verify(Arrangement arrangement, const Expectation& expected) const;

  /// Writes the inputs and, for each output, the expected, actual and difference images.
  void dump(const std::filesystem::path& folder, Arrangement arrangement) const;

 private:
  void generate_inputs();
  [[nodiscard]] Buffers make_buffers(Anchor anchor, Arrangement arrangement) const;
  void copy_inputs_to(Buffers& other) const;

  Case case_;
  std::uint64_t seed_;
  std::int64_t first_row_;
  Bound bound_;
  std::uint64_t own_input_hash_ = 0;
  /// These buffers are planar, with the guard page at the start.
  Buffers first_;
  mutable std::map<std::pair<Anchor, Arrangement>, Buffers> others_;
  std::shared_ptr<ExpectedOutputs> expected_;
  Anchor anchor_ = Anchor::start;
};

}  // namespace pixbench
