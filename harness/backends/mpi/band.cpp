#include "harness/backends/mpi/band.h"

#include <algorithm>

#include "harness/api/registry.h"
#include "harness/backends/mpi/world.h"
#include "harness/check/input_switch.h"

namespace pixbench::mpi {
namespace {

// The reference takes many times the memory of its input, so it gets a slice of the band at a time.
constexpr std::int64_t reference_bytes_per_pixel = 16;
constexpr std::int64_t most_reference_bytes = 256 << 20;
constexpr std::int64_t slice_pixels = 1 << 20;

constexpr std::int64_t sampled_rows = 16;

/// How a band is split into slices.
struct Slicing {
  std::int64_t rows;
  std::int64_t at_once;
  std::int64_t bytes_at_once;
};

Slicing slicing_for(const Case& whole, int threads) {
  const std::int64_t reach = whole.plan.reach->rows;
  const std::int64_t rows =
      std::max({slice_pixels / whole.shape.width, 4 * reach, std::int64_t{1}});
  const std::int64_t bytes = reference_bytes_per_pixel * whole.shape.width * whole.shape.planes *
                             std::min(rows + 3 * reach, whole.shape.height);
  const std::int64_t at_once = std::clamp<std::int64_t>(most_reference_bytes / bytes, 1, threads);
  return {rows, at_once, at_once * bytes};
}

std::vector<Image> generate_inputs(const Case& whole, std::uint64_t seed, Rows rows) {
  std::vector<Image> images;
  for (const Port& port : with_height(whole.plan, rows.count()).inputs) {
    const View view = images.emplace_back(port.shape).view();
    fill_input(whole, images.size() - 1, seed, view, rows.begin);
  }
  return images;
}

template <class AnyView>
std::vector<AnyView> image_views(std::vector<Image>& images) {
  std::vector<AnyView> views(images.size());
  std::transform(images.begin(), images.end(), views.begin(),
                 [](Image& image) { return image.view(); });
  return views;
}

/// One of a case's known inputs.
struct InputSource {
  const Case& whole;
  std::uint64_t seed;
  const Alternates& alternates;
  int input;
};

void store_slice(const InputSource& source, Rows slice, ExpectedOutputs& expected,
                 Context& context) {
  const Case& whole = source.whole;
  const auto [reach, period] = *whole.plan.reach;
  Rows window = Rows{slice.begin - reach, slice.end + reach}.within({0, whole.shape.height});
  window.begin -= window.begin % period;

  const Plan plan = with_height(whole.plan, window.count());
  std::vector<Image> inputs = generate_inputs(whole, source.seed, window);
  InputSwitch input_switch(source.alternates, plan.inputs, image_views<View>(inputs), window.begin);
  input_switch.select(source.input);
  const Shapes shapes{whole.shape.type, shapes_of(plan.inputs), shapes_of(plan.outputs)};
  std::vector<Image> outputs(shapes.outputs.begin(), shapes.outputs.end());

  const auto* variant = registry().find(whole.algorithm, Role::reference);
  if (variant == nullptr) throw Unavailable("a job needs a variant with the role of reference");
  const Prepared reference = variant->prepare(shapes, whole.params, context);
  std::get<Kernel>(reference)(image_views<ConstView>(inputs), image_views<View>(outputs), context);
  for (std::size_t i = 0; i < outputs.size(); ++i)
    expected.store(i, outputs[i].view().band(slice.begin - window.begin, slice.count()),
                   slice.begin);
}

void store_band(const InputSource& source, Rows rows, ExpectedOutputs& expected, Context& context) {
  const Slicing slicing = slicing_for(source.whole, context.threads());
  context.parallel_for(slicing.at_once, [&](std::int64_t first, int /*thread*/) {
    for (std::int64_t top = rows.begin + first * slicing.rows; top < rows.end;
         top += slicing.at_once * slicing.rows)
      store_slice(source, Rows{top, top + slicing.rows}.within(rows), expected, context);
  });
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
  const std::int64_t reference_bytes = slicing_for(whole, context.threads()).bytes_at_once;
  if (const Outcome room = Workload::fits_in_memory(own, reference_bytes, copies); !room.ok())
    throw Unavailable(room.reason);
  auto band = std::make_unique<Workload>(own, seed, rows.begin);
  band->expected()->close_file();
  store_band({whole, seed, Alternates(), 0}, rows, *band->expected(), context);
  return band;
}

KnownInputs find_band_alternates(const Case& whole, std::uint64_t seed, Rows rows,
                                 const Expectation& original, Context& context) {
  const std::int64_t middle = whole.shape.height / 2;
  std::vector<Image> samples = generate_inputs(
      whole, seed, Rows{middle, middle + sampled_rows}.within({0, whole.shape.height}));
  return find_alternates(
      {.plan = whole.plan,
       .samples = image_views<ConstView>(samples),
       .seed = seed,
       .bands = *whole.ranks,
       .original = original,
       .compute =
           [&](const Alternates& alternates, int alternate, ExpectedOutputs& expected) {
             expected.close_file();
             store_band({whole, seed, alternates, alternate}, rows, expected, context);
           },
       .in_any_band = World::is_true_anywhere});
}

}  // namespace pixbench::mpi
