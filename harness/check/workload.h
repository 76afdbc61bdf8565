#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "harness/base/outcome.h"
#include "harness/cases/case.h"
#include "harness/check/compare.h"
#include "harness/check/guarded_image.h"

namespace pixbench {

enum class Arrangement {
  planar,
  /// Channels alternate within a row, as in RGBRGB. See `Variant::interleaved`.
  interleaved,
};

struct Buffers {
  std::vector<GuardedImage> inputs;
  std::vector<GuardedImage> outputs;
};

inline Outcome no_room(const std::system_error& error) {
  return Outcome::skip(std::string("there is no room for the case: ") + error.what());
}

/// Hashes a band of rows from `first_row` on. The hashes of all bands sum to that of the whole
/// images.
std::uint64_t hash_images(const std::vector<GuardedImage>& images, std::int64_t first_row);

/// Copies between two views of the same image, of which one may be interleaved.
void copy_pixels(const ConstView& from, const View& to);

/// The buffers of one case. All variants of one arrangement run on the same pages.
class Workload {
 public:
  /// Makes the inputs. Throws `std::system_error` if there is no room.
  Workload(const Case& the_case, std::uint64_t seed) : Workload(the_case, seed, 0) {}
  /// Makes the inputs for one band of rows. `the_case.plan` has the band's shapes, and
  /// `the_case.shape` is the whole image's.
  Workload(const Case& the_case, std::uint64_t seed, std::int64_t first_row);

  /// Returns a skip that states the needed and available memory, if the buffers would not fit.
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

  /// The reference must fill these images before the first call of `poison`.
  [[nodiscard]] const std::vector<GuardedImage>& expected() const { return expected_; }
  [[nodiscard]] std::string input_hash() const;

  /// A band's tolerance starts from its own inputs, so it may be lower than the whole image's.
  [[nodiscard]] double tolerance() const { return bound_.error; }
  void set_tolerance(double error) { bound_.error = error; }
  [[nodiscard]] std::int64_t bytes() const { return plan_.bytes(); }

  /// Switches to buffers whose guard page is at the `anchor` end. The default is the start.
  void anchor_at(Anchor anchor) { anchor_ = anchor; }

  /// Copies the inputs to new buffers, so that variants run on different physical pages. If there
  /// is no room for both sets, the old buffers stay.
  void move_to_fresh_pages();

  void poison(Arrangement arrangement) const;

  struct Verification {
    Outcome outcome;
    double max_error = 0;
  };
  /// Compares every output pixel and marker.
  [[nodiscard]] Verification verify(Arrangement arrangement) const;

  /// Writes the inputs and, for each output, the expected, actual and difference images.
  void dump(const std::filesystem::path& folder, Arrangement arrangement) const;

 private:
  [[nodiscard]] Buffers make_buffers(Anchor anchor, Arrangement arrangement) const;

  Plan plan_;
  Layout layout_;
  std::int64_t first_row_;
  Bound bound_;
  /// These buffers are planar, with the guard page at the start.
  Buffers first_;
  mutable std::map<std::pair<Anchor, Arrangement>, Buffers> others_;
  std::vector<GuardedImage> expected_;
  Anchor anchor_ = Anchor::start;
};

}  // namespace pixbench
