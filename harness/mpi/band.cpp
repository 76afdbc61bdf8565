#include "harness/mpi/band.h"

#include "datasets/recipes.h"
#include "harness/api/registry.h"

namespace pixbench::mpi {
namespace {

// The reference takes tens of bytes a pixel, so it gets a slice of the band at a time.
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
  if (const Outcome room = Workload::fits_in_memory(own, copies); !room.ok())
    throw Unavailable(room.reason);
  auto band = std::make_unique<Workload>(own, seed, rows.begin);

  const std::int64_t step =
      std::max({slice_pixels / whole.shape.width, 4 * whole.plan.reach->rows, std::int64_t{1}});
  context.parallel_for((rows.count() + step - 1) / step, [&](std::int64_t index, int /*thread*/) {
    const Rows slice =
        Rows{rows.begin + index * step, rows.begin + (index + 1) * step}.within(rows);
    std::vector<View> expected;
    for (const GuardedImage& image : band->expected())
      expected.push_back(image.view().band(index * step, slice.count()));
    fill_expected(whole, seed, slice, expected, context);
  });
  return band;
}

}  // namespace pixbench::mpi
