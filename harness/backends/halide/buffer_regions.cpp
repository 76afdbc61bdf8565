#include "harness/backends/halide/buffer_regions.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

using std::int64_t;

constexpr int64_t longest_small_side = 64;
// An input that is clamped to its own edges needs more as it grows, but settles at once.
constexpr int most_growth_steps = 4;
// What a schedule reads beyond the algorithm's needs is rounded up to this, so that a small change
// of the schedule does not change the case.
constexpr int64_t margin_multiple = 64;

Interval interval_at(const Region& region, int axis) {
  return axis < std::ssize(region) ? region[axis] : Interval{};
}

GeneratorBuffer read_buffer(const halide_filter_argument_t& declared) {
  const std::optional<PixelType> type = pixel_type_for(declared.type);
  if (!type)
    throw InputError(
        fmt::format("the buffer {} has a type of {} that pixbench lacks: it has integers of 8, 16 "
                    "and 32 bits, f16, f32 and f64",
                    declared.name, counted(declared.type.bits, "bit")));
  GeneratorBuffer buffer{declared.name, *type, declared.kind == halide_argument_kind_input_buffer};
  const auto estimate = [&](int index) {
    return declared.buffer_estimates != nullptr && declared.buffer_estimates[index] != nullptr
               ? *declared.buffer_estimates[index]
               : 0;
  };
  std::vector<int64_t> extents;
  extents.reserve(declared.dimensions);
  for (int axis = 0; axis < declared.dimensions; ++axis)
    extents.push_back(
        buffer.estimate.emplace_back(Interval{estimate(2 * axis), estimate(2 * axis + 1)}).extent);
  const BufferAxes axes = buffer.indexing.axes = axes_of(extents);
  for (int axis = 0; axis < declared.dimensions; ++axis)
    buffer.is_fixed.push_back(axis != axes.x && axis != axes.y && extents[axis] > 0);
  return buffer;
}

int64_t area_of(const GeneratorBuffer& buffer) {
  return buffer.shape_of(buffer.estimate).width * buffer.shape_of(buffer.estimate).height;
}

bool has_margin_to(int64_t extent, int64_t main_extent) {
  return std::abs(extent - main_extent) <= main_extent / 8;
}

/// Returns an extent for a case in which the main buffer's goes from `estimated` to `asked`.
int64_t scaled_extent(int64_t extent, int64_t estimated, int64_t asked) {
  if (extent == 0) return asked;
  return has_margin_to(extent, estimated) ? asked + extent - estimated
                                          : std::max<int64_t>(asked * extent / estimated, 1);
}

}  // namespace

Shape GeneratorBuffer::shape_of(const Region& region) const {
  Shape shape{type, interval_at(region, indexing.axes.x).extent,
              interval_at(region, indexing.axes.y).extent,
              interval_at(region, indexing.plane_axis()).extent};
  for (std::size_t axis = 3; axis < region.size(); ++axis) shape.planes *= region[axis].extent;
  return shape;
}

Origin GeneratorBuffer::origin_of(const Region& region) const {
  return {interval_at(region, indexing.axes.x).min, interval_at(region, indexing.axes.y).min,
          interval_at(region, indexing.plane_axis()).min};
}

BufferRegions::BufferRegions(HalidePipeline reference, std::vector<HalidePipeline> schedules,
                             const ParamValues& defaults, int64_t planes)
    : reference_(std::move(reference)), schedules_(std::move(schedules)) {
  for (const halide_filter_argument_t& declared : arguments_of(*reference_.metadata())) {
    if (declared.kind != halide_argument_kind_input_scalar)
      buffers_.push_back(read_buffer(declared));
  }
  choose_main_buffer();
  fix_small_buffers();
  fill_open_dimensions(defaults, planes);
  const GeneratorBuffer& main = buffers_[main_];
  own_shape_ = {main.is_input ? main.type : buffers_.front().type, estimated_.width,
                estimated_.height, main.shape_of(main.estimate).planes};
  round_own_size(defaults);
  for (GeneratorBuffer& buffer : buffers_) {
    if (buffer.estimate.size() > 3)
      buffer.indexing.higher.assign(buffer.estimate.begin() + 3, buffer.estimate.end());
  }
}

void BufferRegions::choose_main_buffer() {
  constexpr int64_t preference_for_inputs = 64;
  const auto weight = [&](const GeneratorBuffer& buffer) {
    return area_of(buffer) * (buffer.is_input ? preference_for_inputs : 1);
  };
  const auto largest =
      std::max_element(buffers_.begin(), buffers_.end(),
                       [&](const auto& a, const auto& b) { return weight(a) < weight(b); });
  const auto is_open = [](const GeneratorBuffer& buffer) { return area_of(buffer) == 0; };
  const auto first_open = std::find_if(buffers_.begin(), buffers_.end(), is_open);
  const bool has_size =
      first_open == buffers_.end() || area_of(*largest) > longest_small_side * longest_small_side;
  main_ = (has_size ? largest : first_open) - buffers_.begin();
  if (has_size)
    estimated_ = {largest->shape_of(largest->estimate).width,
                  largest->shape_of(largest->estimate).height};
}

void BufferRegions::fix_small_buffers() {
  for (GeneratorBuffer& buffer : buffers_) {
    const Shape shape = buffer.shape_of(buffer.estimate);
    const bool is_small = buffer.estimate.size() < 2
                              ? shape.width != estimated_.width && shape.width != estimated_.height
                              : std::max(shape.width, shape.height) <= longest_small_side &&
                                    16 * area_of(buffer) <= estimated_.width * estimated_.height;
    for (std::size_t axis = 0; axis < buffer.estimate.size(); ++axis) {
      if (buffer.estimate[axis].extent > 0 && (is_small || estimated_.width == 0))
        buffer.is_fixed[axis] = true;
    }
  }
}

/// A dimension without an estimate is fixed if the pipeline asks for the same in two cases.
void BufferRegions::fill_open_dimensions(const ParamValues& params, int64_t planes) {
  const HalidePipeline& pipeline = schedules_.empty() ? reference_ : schedules_.front();
  const Size size = probing_size();
  const BoundsAnswer first =
      query_bounds(pipeline, scaled_to({size.width, size.height, 3}), params);
  const BoundsAnswer second =
      query_bounds(pipeline, scaled_to({2 * size.width, 2 * size.height, 4}), params);
  const bool has_answers = !first.regions.empty() && !second.regions.empty();
  for (std::size_t index = 0; index < buffers_.size(); ++index) {
    GeneratorBuffer& buffer = buffers_[index];
    for (int axis = 0; axis < std::ssize(buffer.estimate); ++axis) {
      if (buffer.estimate[axis].extent > 0) continue;
      const bool is_plane = axis != buffer.indexing.axes.x && axis != buffer.indexing.axes.y;
      const bool is_constant =
          has_answers && first.regions[index][axis] == second.regions[index][axis];
      if (is_plane) buffer.estimate[axis] = {0, planes};
      if (is_constant) buffer.estimate[axis] = first.regions[index][axis];
      buffer.is_fixed[axis] = is_plane || is_constant;
    }
  }
  const auto is_image = [](const GeneratorBuffer& buffer) { return area_of(buffer) == 0; };
  const auto image = std::find_if(buffers_.begin(), buffers_.end(), is_image);
  if (estimated_.width == 0 && image != buffers_.end()) main_ = image - buffers_.begin();
}

/// A schedule may take only whole strips or vectors, and estimates need not respect that.
void BufferRegions::round_own_size(const ParamValues& params) {
  if (estimated_.width == 0 || schedules_.empty()) return;
  const std::vector<Region> regions = scaled_to(estimated_);
  const BoundsAnswer answer = query_bounds(schedules_.front(), regions, params);
  if (answer.regions.empty()) return;
  const Shape asked = buffers_.back().shape_of(regions.back());
  const Shape taken = buffers_.back().shape_of(answer.regions.back());
  for (const auto side : {&Shape::width, &Shape::height}) {
    if (has_margin_to(taken.*side, asked.*side))
      own_shape_.*side += (taken.*side - asked.*side) * own_shape_.*side / asked.*side;
  }
}

Size BufferRegions::probing_size() const {
  return estimated_.width > 0 ? estimated_ : Size{1024, 1024};
}

std::vector<Region> BufferRegions::scaled_to(const Size& size) const {
  std::vector<Region> regions;
  for (const GeneratorBuffer& buffer : buffers_) {
    const Shape shape = buffer.shape_of(buffer.estimate);
    const bool is_transposed = shape.width != estimated_.width &&
                               shape.width == estimated_.height &&
                               (buffer.estimate.size() == 1 || shape.height == estimated_.width);
    Region& region = regions.emplace_back(buffer.estimate);
    for (int axis = 0; axis < std::ssize(region); ++axis) {
      if (buffer.is_fixed[axis]) continue;
      const bool is_x = axis == buffer.indexing.axes.x;
      const auto side = is_x != is_transposed ? &Size::width : &Size::height;
      region[axis].extent = is_x || axis == buffer.indexing.axes.y
                                ? scaled_extent(region[axis].extent, estimated_.*side, size.*side)
                                : size.planes;
    }
  }
  return regions;
}

bool BufferRegions::has_same_outputs(const BoundsAnswer& answer,
                                     const std::vector<Region>& regions) const {
  for (std::size_t index = 0; index < answer.regions.size(); ++index) {
    if (!buffers_[index].is_input && answer.regions[index] != regions[index]) return false;
  }
  return !answer.regions.empty();
}

bool BufferRegions::grow_inputs(std::vector<Region>& regions, const std::vector<Region>& needed,
                                int64_t multiple) const {
  const std::vector<Region> before = regions;
  for (std::size_t index = 0; index < buffers_.size() && buffers_[index].is_input; ++index) {
    for (std::size_t axis = 0; axis < std::min<std::size_t>(regions[index].size(), 3); ++axis) {
      const int64_t step = buffers_[index].is_fixed[axis] ? 1 : multiple;
      const auto margin = [&](int64_t lack) {
        return (std::max<int64_t>(lack, 0) + step - 1) / step * step;
      };
      Interval& has = regions[index][axis];
      const Interval& needs = needed[index][axis];
      const int64_t before_start = margin(has.min - needs.min);
      has = {has.min - before_start, before_start + has.extent + margin(needs.end() - has.end())};
    }
  }
  return regions != before;
}

std::vector<Region> BufferRegions::regions_for(const Size& size, const ParamValues& params) const {
  std::vector<Region> regions = scaled_to(size);
  for (std::size_t index = 0; index < buffers_.size(); ++index) {
    const Shape shape = buffers_[index].shape_of(regions[index]);
    if (std::min(shape.width, shape.height) < 1)
      throw InputError("the size is too small for the margins of " + buffers_[index].name);
  }
  for (int step = 0; step < most_growth_steps; ++step) {
    const BoundsAnswer needs = query_bounds(reference_, regions, params);
    if (!has_same_outputs(needs, regions)) {
      const bool is_own = size.width == own_shape_.width && size.height == own_shape_.height;
      throw InputError("the generator's constraints exclude the size" +
                       (is_own && !needs.refusal.empty() ? ": " + needs.refusal : ""));
    }
    bool has_grown = grow_inputs(regions, needs.regions, 1);
    for (const HalidePipeline& schedule : schedules_) {
      const BoundsAnswer answer = query_bounds(schedule, regions, params);
      if (has_same_outputs(answer, regions))
        has_grown |= grow_inputs(regions, answer.regions, margin_multiple);
    }
    if (!has_grown) return regions;
  }
  throw InputError("the generator reads beyond its input, however large that is");
}

std::vector<bool> BufferRegions::interleaved_in(const HalidePipeline& pipeline,
                                                const ParamValues& params) const {
  const BoundsAnswer answer = query_bounds(pipeline, scaled_to(probing_size()), params);
  std::vector<bool> interleaved(buffers_.size());
  for (std::size_t index = 0; index < answer.strides.size(); ++index) {
    const std::vector<int64_t>& strides = answer.strides[index];
    interleaved[index] = strides.size() > 2 && strides[buffers_[index].indexing.plane_axis()] == 1;
  }
  return interleaved;
}

}  // namespace pixbench
