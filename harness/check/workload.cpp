#include "harness/check/workload.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "datasets/codecs.h"
#include "datasets/input_hash.h"
#include "datasets/recipes.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

// These bytes read as a NaN or the largest unsigned integer, so reading padding spoils the result.
constexpr std::byte input_marker{0xff};
constexpr std::byte output_marker{0xa5};

Outcome find_room(std::int64_t needed) {
  constexpr std::int64_t too_small_to_ask = 1 << 24;
  const std::int64_t available = needed < too_small_to_ask ? needed : available_memory_bytes();
  if (needed <= available) return {};
  return Outcome::skip(fmt::format("the case needs {} MB of memory, and {} MB are available",
                                   needed / 1'000'000 + 1, available / 1'000'000));
}

std::string describe_wrong_pixels(const Port& port, const PixelComparison& found,
                                  const Bound& bound) {
  const auto range = [](const char* axis, std::int64_t least, std::int64_t greatest) {
    return least == greatest ? fmt::format("{} {}", axis, least)
                             : fmt::format("{} {} to {}", axis, least, greatest);
  };
  const bool planar = port.shape.planes > 1;
  std::string text = fmt::format(
      "{} of {} pixels of '{}' {}, at {}, {}{}", found.wrong, port.shape.pixels(), port.name,
      found.wrong == 1 ? "differs" : "differ", range("x", found.least.x, found.greatest.x),
      range("y", found.least.y, found.greatest.y),
      planar ? ", " + range("plane", found.least.plane, found.greatest.plane) : "");
  if (found.unwritten > 0) {
    text += fmt::format("; {} of them {} never written", found.unwritten,
                        found.unwritten == 1 ? "was" : "were");
  }
  text += fmt::format("\nfirst at ({}, {}{}): expected {}, actual {}", found.first.x, found.first.y,
                      planar ? fmt::format(", plane {}", found.first.plane) : "",
                      found.first_expected, found.first_actual);
  if (found.first_unwritten) return text + " (the poison it held before the run)";
  return text +
         (bound.bitwise ? " (bits must match)" : fmt::format(" (tolerance {:g})", bound.error));
}

}  // namespace

void copy_pixels(const ConstView& from, const View& to) {
  const std::int64_t planes = std::max(from.planes, to.planes);
  const std::int64_t width = std::min(from.width, to.width);
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    for (std::int64_t y = 0; y < from.height; ++y) {
      if (from.planes == to.planes) {
        std::memcpy(to.raw_row(y, plane), from.raw_row(y, plane), from.row_bytes());
        continue;
      }
      with_pixel_type(from.type, [&]<class T>(T) {
        const auto at = [&](const auto& view, std::int64_t x) {
          return view.planes == 1 ? &view.template at<T>(x * planes + plane, y)
                                  : &view.template at<T>(x, y, plane);
        };
        for (std::int64_t x = 0; x < width; ++x) *at(to, x) = *at(from, x);
      });
    }
  }
}

std::uint64_t hash_images(const std::vector<GuardedImage>& images, std::int64_t first_row) {
  std::uint64_t hash = 0;
  for (const GuardedImage& image : images) hash = hash * 31 + hash_band(image.view(), first_row);
  return hash;
}

Workload::Workload(const Case& the_case, std::uint64_t seed, std::int64_t first_row)
    : plan_(the_case.plan), layout_(the_case.layout), first_row_(first_row) {
  double largest_input = 0;
  for (const Port& port : plan_.inputs) {
    const GuardedImage& input =
        first_.inputs.emplace_back(place(port.shape, layout_, Anchor::start));
    input.write_markers(input_marker);
    if (the_case.image) {
      fill_from_image(*the_case.image, input.view(), 0);
    } else {
      fill_from_dataset(the_case.dataset, seed++, input.view(), first_row,
                        the_case.ranks && plan_.reach ? the_case.shape.height : port.shape.height);
    }
    if (plan_.tolerance.input_share != 0) {
      largest_input = std::max(largest_input, largest_finite_magnitude(input.view()));
    }
  }
  bound_ = {plan_.tolerance.absolute + plan_.tolerance.input_share * largest_input,
            plan_.tolerance.bitwise};
  for (const Port& port : plan_.outputs) {
    first_.outputs.emplace_back(place(port.shape, layout_, Anchor::start));
    expected_.emplace_back(place(port.shape, {}, Anchor::start));
  }
}

Outcome Workload::fits_in_memory(const Case& the_case, std::int64_t further_bytes, int copies) {
  std::int64_t needed = further_bytes;
  const auto add = [&](const Shape& shape) {
    const std::int64_t padding =
        std::min(the_case.layout.pad * pixel_bytes(shape.type), 2 * page_bytes());
    needed += shape.bytes() + padding * shape.height * shape.planes;
  };
  for (const Port& port : the_case.plan.inputs) add(port.shape);
  for (const Port& port : the_case.plan.outputs) {
    add(port.shape);
    needed += port.shape.bytes();
  }
  return find_room(needed * copies);
}

Outcome Workload::has_room_for(Arrangement arrangement) const {
  const bool exist = (anchor_ == Anchor::start && arrangement == Arrangement::planar) ||
                     others_.contains({anchor_, arrangement});
  return exist ? Outcome{} : find_room(bytes());
}

std::string Workload::input_hash() const {
  return fmt::format("{:016x}", hash_images(first_.inputs, first_row_));
}

Buffers Workload::make_buffers(Anchor anchor, Arrangement arrangement) const {
  const auto placed = [&](const Shape& shape) {
    const Shape side_by_side{shape.type, shape.width * shape.planes, shape.height};
    return place(arrangement == Arrangement::planar ? shape : side_by_side, layout_, anchor);
  };
  Buffers made;
  for (const GuardedImage& input : first_.inputs) {
    const GuardedImage& copy = made.inputs.emplace_back(placed(input.view().shape()));
    copy.write_markers(input_marker);
    copy_pixels(input.view(), copy.view());
  }
  for (const Port& port : plan_.outputs) made.outputs.emplace_back(placed(port.shape));
  return made;
}

const Buffers& Workload::buffers(Arrangement arrangement) const {
  if (anchor_ == Anchor::start && arrangement == Arrangement::planar) return first_;
  const std::pair key(anchor_, arrangement);
  if (!others_.contains(key)) others_.emplace(key, make_buffers(anchor_, arrangement));
  return others_.at(key);
}

const std::vector<GuardedImage>& Workload::planar_outputs(Arrangement arrangement) const {
  const std::vector<GuardedImage>& outputs = buffers(arrangement).outputs;
  if (arrangement == Arrangement::planar) return outputs;
  for (std::size_t i = 0; i < outputs.size(); ++i)
    copy_pixels(outputs[i].view(), first_.outputs[i].view());
  return first_.outputs;
}

void Workload::move_to_fresh_pages() {
  others_.clear();
  if (find_room(bytes()).ok()) first_ = make_buffers(Anchor::start, Arrangement::planar);
}

void Workload::poison(Arrangement arrangement) const {
  const std::vector<GuardedImage>& outputs = buffers(arrangement).outputs;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].write_markers(output_marker);
    const bool planar = arrangement == Arrangement::planar;
    const View planes = planar ? outputs[i].view() : first_.outputs[i].view();
    pixbench::poison(planes, expected_[i].view(), bound_);
    if (!planar) copy_pixels(planes, outputs[i].view());
  }
}

Workload::Verification Workload::verify(Arrangement arrangement) const {
  const std::vector<GuardedImage>& outputs = buffers(arrangement).outputs;
  const std::vector<GuardedImage>& planes = planar_outputs(arrangement);
  Verification verification;
  std::vector<std::string> faults;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Port& port = plan_.outputs[i];
    PixelComparison found = compare(planes[i].view(), expected_[i].view(), bound_);
    for (Position* place : {&found.least, &found.greatest, &found.first}) place->y += first_row_;
    verification.max_error = std::max(verification.max_error, found.max_error);
    if (found.wrong > 0) faults.push_back(describe_wrong_pixels(port, found, bound_));
    if (const auto damage = outputs[i].damaged_markers(output_marker); damage.bytes > 0) {
      faults.push_back(fmt::format("{} {} written outside '{}', starting {}", damage.bytes,
                                   damage.bytes == 1 ? "byte was" : "bytes were", port.name,
                                   outputs[i].placement().describe_outside(damage.first_byte)));
    }
  }
  if (!faults.empty())
    verification.outcome = {Status::wrong, fmt::format("{}", fmt::join(faults, "\n"))};
  return verification;
}

void Workload::dump(const std::filesystem::path& folder, Arrangement arrangement) const {
  const std::vector<GuardedImage>& outputs = planar_outputs(arrangement);
  std::filesystem::create_directories(folder);
  const auto write = [&](const std::string& name, const ConstView& pixels) {
    codecs().write_tiff(folder / (name + ".tiff"), pixels);
  };
  for (std::size_t i = 0; i < inputs().size(); ++i) write(plan_.inputs[i].name, inputs()[i].view());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const std::string& name = plan_.outputs[i].name;
    write(name + ".expected", expected_[i].view());
    write(name + ".actual", outputs[i].view());
    write(name + ".difference",
          absolute_difference(outputs[i].view(), expected_[i].view(), bound_).view());
  }
}

}  // namespace pixbench
