#include "harness/check/workload.h"

#include <cstring>

#include <fmt/format.h>

#include "datasets/codecs.h"
#include "datasets/input_hash.h"
#include "datasets/recipes.h"
#include "harness/system/host.h"

namespace pixbench {
namespace {

// A NaN or the greatest integer, so that padding which is read spoils the result.
constexpr std::byte input_marker{0xff};
constexpr std::byte output_marker{0xa5};

std::string describe_wrong_pixels(const Port& port, const Comparison& found, const Bound& bound) {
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

Workload::Workload(const Case& the_case, std::uint64_t seed)
    : plan_(the_case.plan), layout_(the_case.layout) {
  double largest_input = 0;
  for (const Port& port : plan_.inputs) {
    const GuardedImage& input = inputs_.emplace_back(place(port.shape, layout_, Anchor::start));
    input.write_markers(input_marker);
    if (the_case.image) {
      fill_from_image(*the_case.image, input.view(), 0);
    } else {
      fill_from_dataset(the_case.dataset, seed++, input.view(), 0, port.shape.height);
    }
    if (plan_.tolerance.input_share != 0) {
      largest_input = std::max(largest_input, largest_finite_magnitude(input.view()));
    }
  }
  bound_ = {plan_.tolerance.absolute + plan_.tolerance.input_share * largest_input,
            plan_.tolerance.bitwise};
  outputs_ = make_outputs();
  for (const Port& port : plan_.outputs)
    expected_.emplace_back(place(port.shape, {}, Anchor::start));
}

Outcome Workload::fits_in_memory(const Case& the_case) {
  std::int64_t needed = 0;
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
  constexpr std::int64_t too_small_to_ask = 1 << 24;
  const std::int64_t available = needed < too_small_to_ask ? needed : available_memory_bytes();
  if (needed <= available) return {};
  return Outcome::skip(
      fmt::format("the case needs {:.1f} GB of memory, and {:.1f} GB are available",
                  static_cast<double>(needed) / 1e9, static_cast<double>(available) / 1e9));
}

std::string Workload::input_hash() const {
  std::uint64_t hash = 0;
  for (const GuardedImage& input : inputs_) hash = hash * 31 + hash_band(input.view());
  return fmt::format("{:016x}", hash);
}

std::vector<GuardedImage> Workload::copy_inputs() const {
  std::vector<GuardedImage> copies;
  for (const GuardedImage& input : inputs_) {
    const View from = input.view();
    const GuardedImage& copy = copies.emplace_back(place(from.shape(), layout_, anchor_));
    copy.write_markers(input_marker);
    for (std::int64_t plane = 0; plane < from.planes; ++plane) {
      for (std::int64_t y = 0; y < from.height; ++y) {
        std::memcpy(copy.view().raw_row(y, plane), from.raw_row(y, plane), from.row_bytes());
      }
    }
  }
  return copies;
}

std::vector<GuardedImage> Workload::make_outputs() const {
  std::vector<GuardedImage> outputs;
  outputs.reserve(plan_.outputs.size());
  for (const Port& port : plan_.outputs) outputs.emplace_back(place(port.shape, layout_, anchor_));
  return outputs;
}

void Workload::anchor_at(Anchor anchor) {
  if (std::exchange(anchor_, anchor) == anchor) return;
  if (other_outputs_.empty()) {
    other_inputs_ = copy_inputs();
    other_outputs_ = make_outputs();
  }
  inputs_.swap(other_inputs_);
  outputs_.swap(other_outputs_);
}

void Workload::move_to_fresh_pages() {
  outputs_ = make_outputs();
  inputs_ = copy_inputs();
}

void Workload::poison() const {
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    outputs_[i].write_markers(output_marker);
    pixbench::poison(outputs_[i].view(), expected_[i].view(), bound_);
  }
}

Workload::Verdict Workload::verify() const {
  Verdict verdict;
  std::vector<std::string> faults;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Port& port = plan_.outputs[i];
    const Comparison found = compare(outputs_[i].view(), expected_[i].view(), bound_);
    verdict.max_error = std::max(verdict.max_error, found.max_error);
    if (found.wrong > 0) faults.push_back(describe_wrong_pixels(port, found, bound_));
    if (const auto damage = outputs_[i].damaged_markers(output_marker); damage.bytes > 0) {
      faults.push_back(fmt::format("{} {} written outside '{}', starting {}", damage.bytes,
                                   damage.bytes == 1 ? "byte was" : "bytes were", port.name,
                                   outputs_[i].placement().describe_outside(damage.first_byte)));
    }
  }
  if (!faults.empty())
    verdict.outcome = {Status::wrong, fmt::format("{}", fmt::join(faults, "\n"))};
  return verdict;
}

void Workload::dump(const std::filesystem::path& folder) const {
  std::filesystem::create_directories(folder);
  const auto write = [&](const std::string& name, const ConstView& pixels) {
    codecs().write_tiff(folder / (name + ".tiff"), pixels);
  };
  for (std::size_t i = 0; i < inputs_.size(); ++i) write(plan_.inputs[i].name, inputs_[i].view());
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const std::string& name = plan_.outputs[i].name;
    write(name + ".expected", expected_[i].view());
    write(name + ".actual", outputs_[i].view());
    write(name + ".difference",
          absolute_difference(outputs_[i].view(), expected_[i].view(), bound_).view());
  }
}

}  // namespace pixbench
