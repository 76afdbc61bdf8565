#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include "harness/cases/case.h"
#include "harness/check/compare.h"
#include "harness/check/guarded_image.h"
#include "reports/results.h"

namespace pixbench {

enum class Arrangement {
  planar,
  /// As `Variant::interleaved` describes.
  interleaved,
};

struct Buffers {
  std::vector<GuardedImage> inputs;
  std::vector<GuardedImage> outputs;
};

inline Outcome no_room(const std::system_error& error) {
  return Outcome::skip(std::string("there is no room for the case: ") + error.what());
}

/// Bands' hashes add up to the whole images'.
std::uint64_t hash_images(const std::vector<GuardedImage>& images, std::int64_t first_row);

/// Between views of the same pixels, of which one may be interleaved.
void copy_pixels(const ConstView& from, const View& to);

/// The buffers of one case. All variants of one arrangement run on the same pages.
class Workload {
 public:
  /// Makes the inputs. Throws `std::system_error` if there is no room.
  Workload(const Case& the_case, std::uint64_t seed) : Workload(the_case, seed, 0) {}
  /// For one band. The plan has the band's shapes, and the case those of the whole image.
  Workload(const Case& the_case, std::uint64_t seed, std::int64_t first_row);

  /// A skip, with both figures, if the case's buffers would not fit in memory.
  static Outcome fits_in_memory(const Case& the_case, std::int64_t further_bytes = 0,
                                int copies = 1);

  [[nodiscard]] const std::vector<GuardedImage>& inputs() const { return first_.inputs; }

  /// The same for those of `buffers`, if they are yet to be made.
  [[nodiscard]] Outcome has_room_for(Arrangement arrangement) const;

  /// What a variant is given. Throws `std::system_error` if they are new, and there is no room.
  const Buffers& buffers(Arrangement arrangement) const;

  /// What a variant left in those buffers, as planes.
  [[nodiscard]] const std::vector<GuardedImage>& planar_outputs(Arrangement arrangement) const;

  /// For the reference to fill, before the first `poison`.
  [[nodiscard]] const std::vector<GuardedImage>& expected() const { return expected_; }
  [[nodiscard]] std::string input_hash() const;

  /// A band's is at first that of its own inputs, and so may be less than the whole image's.
  [[nodiscard]] double tolerance() const { return bound_.error; }
  void set_tolerance(double error) { bound_.error = error; }
  [[nodiscard]] std::int64_t bytes() const { return plan_.bytes(); }

  /// Changes to buffers with their guard page at that end. At first it is at the start.
  void anchor_at(Anchor anchor) { anchor_ = anchor; }

  /// Changes to new files with the same inputs, so that the physical pages are others. If there is
  /// no room for both, the old ones stay.
  void move_to_fresh_pages();

  void poison(Arrangement arrangement) const;

  struct Verdict {
    Outcome outcome;
    double max_error = 0;
  };
  /// Compares every output pixel and marker.
  [[nodiscard]] Verdict verify(Arrangement arrangement) const;

  /// Writes the inputs and, for each output, the expected, actual and difference images.
  void dump(const std::filesystem::path& folder, Arrangement arrangement) const;

 private:
  [[nodiscard]] Buffers make_buffers(Anchor anchor, Arrangement arrangement) const;

  Plan plan_;
  Layout layout_;
  std::int64_t first_row_;
  Bound bound_;
  /// Planar, and anchored at the start.
  Buffers first_;
  mutable std::map<std::pair<Anchor, Arrangement>, Buffers> others_;
  std::vector<GuardedImage> expected_;
  Anchor anchor_ = Anchor::start;
};

}  // namespace pixbench
