#pragma once

#include <string>
#include <vector>

#include "datasets/image.h"
#include "datasets/recipes.h"
#include "harness/api/registry.h"
#include "harness/worker/cpu_device.h"

namespace pixbench::testing {

template <class T>
Image image_of(const Shape& shape, const std::vector<T>& pixels) {
  Image image(shape);
  std::copy_n(pixels.begin(), shape.pixels(), image.view().row<T>(0));
  return image;
}

template <class T>
std::vector<T> pixels_of(const Image& image) {
  const T* first = image.view().row<T>(0);
  return {first, first + image.shape().pixels()};
}

inline Image generated(const std::string& dataset, const Shape& shape, std::uint64_t seed = 1) {
  Image image(shape);
  fill_from_dataset(dataset, seed, image.view(), 0, shape.height);
  return image;
}

/// The outputs of an algorithm's reference, or of its oracle.
inline std::vector<Image> compute(const std::string& algorithm, const Image& input,
                                  const ParamValues& params = {}, Role role = Role::reference) {
  Shapes shapes{input.shape().type, {input.shape()}};
  std::vector<Image> outputs;
  for (const Port& port : registry().suites.at(algorithm).plan(input.shape(), params).outputs) {
    shapes.outputs.push_back(port.shape);
    outputs.emplace_back(port.shape);
  }
  std::vector<View> views(outputs.size());
  std::transform(outputs.begin(), outputs.end(), views.begin(),
                 [](Image& image) { return image.view(); });
  CpuDevice device(2, "");
  const std::array inputs{input.view()};
  std::get<Kernel>(registry().find(algorithm, role)->prepare(shapes, params, device))(inputs, views,
                                                                                      device);
  return outputs;
}

}  // namespace pixbench::testing
