#include "harness/check/workload.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "datasets/codecs.h"
#include "datasets/input_hash.h"
#include "harness/check/input_content.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

// These bytes read as a NaN or the largest unsigned integer, so reading padding spoils the result.
constexpr std::byte input_marker{0xff};
constexpr std::byte output_marker{0xa5};

}  // namespace

Outcome changed_input(std::int64_t call) {
  return {Status::wrong, call > 0 ? fmt::format("the input had changed after call {}", call)
                                  : "the input changed while the variant ran"};
}

Outcome find_room(std::int64_t bytes) {
  constexpr std::int64_t too_small_to_ask = 1 << 24;
  const std::int64_t available = bytes < too_small_to_ask ? bytes : available_memory_bytes();
  if (bytes <= available) return {};
  return Outcome::skip(fmt::format("the case needs {} MB of memory, and {} MB are available",
                                   bytes / 1'000'000 + 1, available / 1'000'000));
}

std::vector<Shape> shapes_of(const std::vector<Port>& ports) {
  std::vector<Shape> shapes(ports.size());
  std::transform(ports.begin(), ports.end(), shapes.begin(), std::mem_fn(&Port::shape));
  return shapes;
}

std::int64_t output_bytes(const Plan& plan) { return Plan{.outputs = plan.outputs}.bytes(); }

std::uint64_t hash_images(const std::vector<GuardedImage>& images, std::int64_t first_row) {
  std::uint64_t hash = 0;
  for (const GuardedImage& image : images) hash = hash * 31 + hash_band(image.view(), first_row);
  return hash;
}

Workload::Workload(Case the_case, std::uint64_t seed, std::int64_t first_row)
    : case_(std::move(the_case)), seed_(seed), first_row_(first_row) {
  for (const Port& port : plan().inputs)
    first_.inputs.emplace_back(place(port.shape, case_.layout, Anchor::start))
        .write_markers(input_marker);
  generate_inputs();
  own_input_hash_ = first_.input_hash;

  const Tolerance& tolerance = plan().tolerance;
  double largest_input = 0;
  for (const GuardedImage& input : first_.inputs) {
    if (tolerance.input_share != 0)
      largest_input = std::max(largest_input, largest_finite_magnitude(input.view()));
  }
  bound_ = {tolerance.absolute + tolerance.input_share * largest_input, tolerance.bitwise,
            tolerance.relative, tolerance.outliers};
  for (const Port& port : plan().outputs)
    first_.outputs.emplace_back(place(port.shape, case_.layout, Anchor::start));
  expected_ = std::make_shared<ExpectedOutputs>(shapes_of(plan().outputs), first_row);
}

void Workload::generate_inputs() {
  write_inputs([this](std::size_t input, const View& view) {
    fill_input(case_, input, seed_, view, first_row_);
  });
}

void Workload::write_inputs(const std::function<void(std::size_t, const View&)>& write) {
  for (std::size_t i = 0; i < first_.inputs.size(); ++i) write(i, first_.inputs[i].view());
  first_.input_hash = hash_images(first_.inputs, first_row_);
  for (auto& [key, other] : others_) copy_inputs_to(other);
}

void Workload::copy_inputs_to(Buffers& other) const {
  for (std::size_t i = 0; i < first_.inputs.size(); ++i)
    copy_pixels(first_.inputs[i].view(), other.inputs[i].view());
  const bool alike = std::equal(first_.inputs.begin(), first_.inputs.end(), other.inputs.begin(),
                                [](const GuardedImage& a, const GuardedImage& b) {
                                  return a.placement().shape == b.placement().shape;
                                });
  other.input_hash = alike ? first_.input_hash : hash_images(other.inputs, first_row_);
}

bool Workload::restore_changed_inputs(Arrangement arrangement) {
  const Buffers& given = buffers(arrangement);
  if (hash_images(given.inputs, first_row_) == given.input_hash) return false;
  generate_inputs();
  return true;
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
  return exist ? Outcome{} : find_room(plan().bytes());
}

std::string Workload::input_hash() const { return fmt::format("{:016x}", own_input_hash_); }

Buffers Workload::make_buffers(Anchor anchor, Arrangement arrangement) const {
  const auto placed = [&](const Port& port) {
    return place(arrangement == Arrangement::planar ? port.shape : interleaved_shape(plan(), port),
                 case_.layout, anchor);
  };
  Buffers made;
  for (const Port& port : plan().inputs)
    made.inputs.emplace_back(placed(port)).write_markers(input_marker);
  copy_inputs_to(made);
  for (const Port& port : plan().outputs) made.outputs.emplace_back(placed(port));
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
  if (find_room(plan().bytes()).ok()) first_ = make_buffers(Anchor::start, Arrangement::planar);
}

void Workload::poison(Arrangement arrangement, const Expectation& expected) const {
  const std::vector<GuardedImage>& outputs = buffers(arrangement).outputs;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].write_markers(output_marker);
    const bool planar = arrangement == Arrangement::planar;
    const View planes = planar ? outputs[i].view() : first_.outputs[i].view();
    expected.outputs->poison(i, planes, first_row_, expected.bound);
    if (!planar) copy_pixels(planes, outputs[i].view());
  }
}

Workload::Verification Workload::verify(Arrangement arrangement,
                                        const Expectation& expected) const {
  const std::vector<GuardedImage>& outputs = buffers(arrangement).outputs;
  const std::vector<GuardedImage>& planes = planar_outputs(arrangement);
  Verification verification;
  std::vector<std::string> faults;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Port& port = plan().outputs[i];
    const PixelComparison found =
        expected.outputs->compare(i, planes[i].view(), first_row_, expected.bound);
    verification.deviation.add(
        {found.max_error, static_cast<double>(found.outliers) /
                              static_cast<double>(std::max<std::int64_t>(port.shape.pixels(), 1))});
    if (found.wrong > 0) faults.push_back(describe_wrong_pixels(port, found, expected.bound));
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
  for (std::size_t i = 0; i < inputs().size(); ++i)
    write(plan().inputs[i].name, inputs()[i].view());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const std::string& name = plan().outputs[i].name;
    const Image expected = expected_->image(i);
    write(name + ".expected", expected.view());
    write(name + ".actual", outputs[i].view());
    write(name + ".difference",
          absolute_difference(outputs[i].view(), expected.view(), bound_).view());
  }
}

}  // namespace pixbench
