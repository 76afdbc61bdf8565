#include "harness/check/expected_outputs.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "datasets/levels.h"

namespace pixbench {
namespace {

constexpr std::size_t most_differences = 32;
constexpr int magnitudes_sampled = 2048;
constexpr std::int64_t cache_line_bytes = 64;

void apply_mask(const std::byte* from, std::int64_t bytes, std::byte mask, void* to) {
  std::transform(from, from + bytes, static_cast<std::byte*>(to),
                 [mask](std::byte value) { return value ^ mask; });
}

Shape one_row_of(const Shape& shape) { return {shape.type, shape.width, 1}; }

template <class Void>
BasicView<Void> row_view(const BasicView<Void>& view, std::int64_t y, std::int64_t plane) {
  return BasicView<Void>::dense(view.raw_row(y, plane), one_row_of(view.shape()));
}

/// Calls `visit(y, plane)` for each row.
template <class Visit>
void visit_rows(const Shape& shape, Visit visit) {
  for (std::int64_t plane = 0; plane < shape.planes; ++plane) {
    for (std::int64_t y = 0; y < shape.height; ++y) visit(y, plane);
  }
}

}  // namespace

ExpectedOutputs::ExpectedOutputs(std::vector<Shape> shapes, std::int64_t first_row)
    : shapes_(std::move(shapes)), first_row_(first_row), memory_(lay_out()) {
  static std::minstd_rand random(std::random_device{}());
  // The high bit makes every masked byte differ widely from the real one.
  *file_start() = static_cast<std::byte>(random() | 0x80);
}

std::shared_ptr<ExpectedOutputs> ExpectedOutputs::like(
    std::shared_ptr<const ExpectedOutputs> original) {
  auto made = std::make_shared<ExpectedOutputs>(original->shapes_, original->first_row_);
  made->original_ = std::move(original);
  return made;
}

ExpectedOutputs::ExpectedOutputs(std::vector<Shape> shapes,
                                 std::shared_ptr<const ExpectedOutputs> original, Descriptor file)
    : shapes_(std::move(shapes)),
      original_(std::move(original)),
      memory_(lay_out(), std::move(file), Access::read_only) {
  close_file();
}

Placement ExpectedOutputs::lay_out() {
  std::int64_t end = 1;
  for (const Shape& shape : shapes_) {
    const std::int64_t flags_end = end + shape.height * shape.planes;
    sections_.push_back({end, (flags_end / cache_line_bytes + 1) * cache_line_bytes});
    end = sections_.back().pixels + shape.bytes();
  }
  return place({PixelType::u8, end, 1}, {}, Anchor::start);
}

std::int64_t ExpectedOutputs::row_number(std::size_t output, const Position& at) const {
  return at.plane * shapes_[output].height + at.y - first_row_;
}

ExpectedOutputs::StoredRow ExpectedOutputs::row_of(const OutputPixel& pixel) const {
  const Section& section = sections_[pixel.output];
  const std::int64_t row = row_number(pixel.output, pixel.at);
  if (original_ && file_start()[section.flags + row] == std::byte{0})
    return original_->row_of(pixel);
  return {file_start() + section.pixels + row * one_row_of(shapes_[pixel.output]).bytes(),
          *file_start()};
}

void ExpectedOutputs::read(const OutputPixel& first, std::int64_t count, void* to) const {
  const std::int64_t size = pixel_bytes(shapes_[first.output].type);
  const StoredRow row = row_of(first);
  apply_mask(row.bytes + first.at.x * size, count * size, row.mask, to);
}

void ExpectedOutputs::store(std::size_t output, const ConstView& rows, std::int64_t first_row) {
  Image usual(one_row_of(rows.shape()));
  const Section& section = sections_[output];
  visit_rows(rows.shape(), [&](std::int64_t y, std::int64_t plane) {
    const Position at{0, first_row + y, plane};
    if (original_) {
      original_->read({output, at}, rows.width, usual.view().data);
      if (std::memcmp(usual.view().data, rows.raw_row(y, plane), rows.row_bytes()) == 0) return;
    }
    const std::int64_t row = row_number(output, at);
    file_start()[section.flags + row] = std::byte{1};
    apply_mask(rows.raw_row(y, plane), rows.row_bytes(), *file_start(),
               file_start() + section.pixels + row * rows.row_bytes());
  });
}

Image ExpectedOutputs::image(std::size_t output) const {
  Image whole(shapes_[output]);
  visit_rows(whole.shape(), [&](std::int64_t y, std::int64_t plane) {
    read({output, {0, first_row_ + y, plane}}, whole.shape().width, whole.view().raw_row(y, plane));
  });
  return whole;
}

/// Returns the 99th percentile of the magnitudes that are not 0. A value near 0 is often a
/// difference of large ones, and has their error. The maximum would let a few huge quotients excuse
/// any error.
double ExpectedOutputs::scale_of(std::size_t output) const {
  if (original_) return original_->scale_of(output);
  const auto [known, is_new] = scales_.try_emplace(output);
  const Shape& shape = shapes_[output];
  if (!is_new || shape.pixels() == 0) return known->second;
  std::vector<double> magnitudes;
  Image pixel({shape.type, 1, 1});
  for (int sample = 0; sample < magnitudes_sampled; ++sample) {
    const auto coordinate = [&](int axis, std::int64_t length) {
      return static_cast<std::int64_t>(random_at(axis, sample) %
                                       static_cast<std::uint64_t>(length));
    };
    read({output,
          {coordinate(0, shape.width), first_row_ + coordinate(1, shape.height),
           coordinate(2, shape.planes)}},
         1, pixel.view().data);
    const double magnitude = magnitude_at(pixel.view().data, shape.type);
    if (magnitude > 0 && std::isfinite(magnitude)) magnitudes.push_back(magnitude);
  }
  std::sort(magnitudes.begin(), magnitudes.end());
  return known->second = magnitudes.empty() ? 0 : magnitudes[(magnitudes.size() - 1) * 99 / 100];
}

Bound ExpectedOutputs::bound_for(std::size_t output, Bound bound) const {
  if (bound.relative == 0) return bound;
  const PixelType type = shapes_[output].type;
  if (type == PixelType::f16) bound.relative = std::max(bound.relative, 0x1p-10);
  bound.error += bound.relative * scale_of(output);
  // In a mask or a map of a few labels, one step is the whole difference between right and wrong.
  constexpr double fewest_levels = 16;
  if (!is_floating(type) && scale_of(output) >= fewest_levels)
    bound.error = std::max(bound.error, 1.0);
  return bound;
}

void ExpectedOutputs::poison(std::size_t output, const View& rows, std::int64_t first_row,
                             const Bound& bound) const {
  const Bound own = bound_for(output, bound);
  Image expected(one_row_of(rows.shape()));
  visit_rows(rows.shape(), [&](std::int64_t y, std::int64_t plane) {
    read({output, {0, first_row + y, plane}}, rows.width, expected.view().data);
    pixbench::poison(row_view(rows, y, plane), expected.view(), own);
  });
}

PixelComparison ExpectedOutputs::compare(std::size_t output, const ConstView& rows,
                                         std::int64_t first_row, const Bound& bound) const {
  PixelComparison result;
  const Bound own = bound_for(output, bound);
  Image expected(one_row_of(rows.shape()));
  visit_rows(rows.shape(), [&](std::int64_t y, std::int64_t plane) {
    const Position at{0, first_row + y, plane};
    read({output, at}, rows.width, expected.view().data);
    compare_part(result, row_view(rows, y, plane), expected.view(), at, own);
  });
  excuse_outliers(result, rows.shape(), own);
  return result;
}

std::vector<OutputPixel> ExpectedOutputs::differences_from(const ExpectedOutputs& other,
                                                           const Bound& bound,
                                                           std::mt19937_64& random) const {
  std::vector<OutputPixel> rows;
  for (std::size_t output = 0; output < shapes_.size(); ++output) {
    visit_rows(shapes_[output], [&](std::int64_t y, std::int64_t plane) {
      const OutputPixel row{output, {0, first_row_ + y, plane}};
      if (row_of(row).bytes != other.row_of(row).bytes) rows.push_back(row);
    });
  }
  std::shuffle(rows.begin(), rows.end(), random);

  std::vector<OutputPixel> found;
  for (const OutputPixel& row : rows) {
    Image ours(one_row_of(shapes_[row.output]));
    Image theirs(ours.shape());
    read(row, ours.shape().width, ours.view().data);
    other.read(row, ours.shape().width, theirs.view().data);
    PixelComparison difference;
    const Bound own = bound_for(row.output, bound);
    compare_part(difference, ours.view(), theirs.view(), row.at,
                 {2 * own.error, own.bitwise, 3 * own.relative});
    if (difference.wrong > 0) found.push_back({row.output, difference.first});
    if (found.size() == most_differences) break;
  }
  return found;
}

}  // namespace pixbench
