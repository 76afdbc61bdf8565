#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <vector>

#include "harness/check/compare.h"
#include "harness/check/guarded_image.h"

namespace pixbench {

struct OutputPixel {
  std::size_t output = 0;
  Position at;
};

/// The outputs that the reference gave for one input, in a memory file. Every byte is XORed with a
/// random mask, so a kernel that comes across this memory cannot copy its output from it.
///
/// It may hold only a band of rows. Every `y` and `first_row` counts from the top of the whole
/// image. Constructors throw `std::system_error` if there is no room.
class ExpectedOutputs {
 public:
  /// `shapes` are those of the band.
  ExpectedOutputs(std::vector<Shape> shapes, std::int64_t first_row);

  /// Makes the outputs for a similar input. Only rows that differ from `original` take memory.
  static std::shared_ptr<ExpectedOutputs> like(std::shared_ptr<const ExpectedOutputs> original);

  /// Maps the whole outputs that another process stored, and closes the file.
  ExpectedOutputs(std::vector<Shape> shapes, std::shared_ptr<const ExpectedOutputs> original,
                  Descriptor file);

  [[nodiscard]] int file() const { return memory_.file(); }
  void close_file() { memory_.close_file(); }

  /// Threads may store different rows at the same time.
  void store(std::size_t output, const ConstView& rows, std::int64_t first_row);

  /// Copies `count` pixels of one row.
  void read(const OutputPixel& first, std::int64_t count, void* to) const;

  [[nodiscard]] Image image(std::size_t output) const;

  /// Returns the bound for one output, whose `error` includes the relative tolerance's share of the
  /// output's scale. All rows must have been stored.
  [[nodiscard]] Bound bound_for(std::size_t output, Bound bound) const;

  /// These two take planar views, and work as the functions in compare.h do. `compare` excuses
  /// outliers.
  void poison(std::size_t output, const View& rows, std::int64_t first_row,
              const Bound& bound) const;
  [[nodiscard]] PixelComparison compare(std::size_t output, const ConstView& rows,
                                        std::int64_t first_row, const Bound& bound) const;

  /// Returns some pixels, from random rows, at which no value is right for both inputs.
  [[nodiscard]] std::vector<OutputPixel> differences_from(const ExpectedOutputs& other,
                                                          const Bound& bound,
                                                          std::mt19937_64& random) const;

 private:
  /// Where one output's parts lie in the file, which starts with the mask.
  struct Section {
    /// A byte for each row says whether this file holds the row.
    std::int64_t flags = 0;
    std::int64_t pixels = 0;
  };

  struct StoredRow {
    const std::byte* bytes;
    std::byte mask;
  };

  /// Fills `sections_`.
  Placement lay_out();
  [[nodiscard]] std::byte* file_start() const { return static_cast<std::byte*>(start_); }
  [[nodiscard]] std::int64_t row_number(std::size_t output, const Position& at) const;
  [[nodiscard]] StoredRow row_of(const OutputPixel& pixel) const;
  [[nodiscard]] double scale_of(std::size_t output) const;

  std::vector<Shape> shapes_;
  std::int64_t first_row_ = 0;
  std::shared_ptr<const ExpectedOutputs> original_;
  std::vector<Section> sections_;
  mutable std::map<std::size_t, double> scales_;
  GuardedImage memory_;
  void* start_ = memory_.view().data;
};

}  // namespace pixbench
