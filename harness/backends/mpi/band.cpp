#include "harness/backends/mpi/band.h"

#include <algorithm>

#include "datasets/recipes.h"
#include "harness/api/registry.h"

namespace pixbench::mpi {
namespace {

// The reference takes many times the memory of its input, so it gets a slice of the band at a time.
constexpr std::int64_t reference_bytes_per_pixel = 16;
constexpr std::int64_t most_reference_bytes = 256 << 20;
constexpr std::int64_t slice_pixels = 1 << 20;

void fill_expected(const Case& whole, std::uint64_t seed, Rows slice,
                   const std::vector<View>& expected, Context& context) {
  const auto [reach, period] = *whole.plan.reach;
  Rows window = Rows{slice.begin - reach, slice.end + reach}.within({0, whole.shape.height});
  window.begin -= window.begin % period;

  const Plan plan = with_height(whole.plan, window.count());
  Shapes shapes{whole.shape.type};
  std::vector<Image> images;
  std::vector<ConstView> inputs;
  std::vector<View> outputs;
  outputs.reserve(plan.outputs.size());
  for (const Port& port : plan.inputs) {
    const View view = images.emplace_back(shapes.inputs.emplace_back(port.shape)).view();
    fill_from_dataset(whole.dataset, seed++, view, window.begin, whole.shape.height);
    inputs.push_back(view);
  }
  for (const Port& port : plan.outputs)
    outputs.push_back(images.emplace_back(shapes.outputs.emplace_back(port.shape)).view());

  const Prepared reference =
      registry().find(whole.algorithm, Role::reference)->prepare(shapes, whole.params, context);
  std::get<Kernel>(reference)(inputs, outputs, context);
  for (std::size_t i = 0; i < outputs.size(); ++i)
    copy_pixels(outputs[i].band(slice.begin - window.begin, slice.count()), expected[i]);
}

}  // namespace

Plan with_height(Plan plan, std::int64_t height) {
  for (auto* ports : {&plan.inputs, &plan.outputs}) {
    for (Port& port : *ports) port.shape.height = height;
  }
  return plan;
}

std::unique_ptr<Workload> make_band(const Case& whole, std::uint64_t seed, Rows rows, int copies,
                                    Context& context) {
  Case own = whole;
  own.plan = with_height(whole.plan, rows.count());
  const std::int64_t reach = whole.plan.reach->rows;
  const std::int64_t step =
      std::max({slice_pixels / whole.shape.width, 4 * reach, std::int64_t{1}});
  const std::int64_t slice_bytes = reference_bytes_per_pixel * whole.shape.width *
                                   whole.shape.planes *
                                   std::min(step + 3 * reach, whole.shape.height);
  const std::int64_t at_once =
      std::clamp<std::int64_t>(most_reference_bytes / slice_bytes, 1, context.threads());
  if (const Outcome room = Workload::fits_in_memory(own, at_once * slice_bytes, copies); !room.ok())
    throw Unavailable(room.reason);
  auto band = std::make_unique<Workload>(own, seed, rows.begin);

  context.parallel_for(at_once, [&](std::int64_t first, int /*thread*/) {
    for (std::int64_t top = first * step; top < rows.count(); top += at_once * step) {
      const Rows slice = Rows{rows.begin + top, rows.begin + top + step}.within(rows);
      std::vector<View> expected;
      for (const GuardedImage& image : band->expected())
        expected.push_back(image.view().band(top, slice.count()));
      fill_expected(whole, seed, slice, expected, context);
    }
  });
  return band;
}

}  // namespace pixbench::mpi
