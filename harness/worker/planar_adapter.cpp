#include "harness/worker/planar_adapter.h"

#include <utility>
#include <vector>

#include "datasets/image.h"
#include "harness/check/arrangement.h"

namespace pixbench {

Kernel with_planar_views(Kernel interleaved, const Plan& plan) {
  return [kernel = std::move(interleaved), plan](Inputs inputs, Outputs outputs, Context& context) {
    std::vector<Image> copies;
    copies.reserve(inputs.size() + outputs.size());
    const auto make_copy = [&](const Port& port) {
      return copies.emplace_back(interleaved_shape(plan, port)).view();
    };
    std::vector<ConstView> their_inputs;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const View copy = make_copy(plan.inputs[i]);
      copy_pixels(inputs[i], copy);
      their_inputs.push_back(copy);
    }
    std::vector<View> their_outputs;
    their_outputs.reserve(outputs.size());
    for (const Port& port : plan.outputs) their_outputs.push_back(make_copy(port));
    kernel(their_inputs, their_outputs, context);
    for (std::size_t i = 0; i < outputs.size(); ++i) copy_pixels(their_outputs[i], outputs[i]);
  };
}

}  // namespace pixbench
