#include "harness/backends/python/arrays.h"

#include <cstring>

#include "harness/backends/python/interpreter.h"

namespace pixbench::python {
namespace {

Json describe_arrays(const Plan& plan, const std::vector<Port>& ports, bool interleaved,
                     Images images) {
  Json arrays = Json::array();
  for (std::size_t i = 0; i < images.size(); ++i) {
    const View view = images[i].view();
    arrays.push_back({{"name", ports[i].name},
                      {"shape", ports[i].shape},
                      {"interleaved", interleaved && !plan.options_of(ports[i]).planar},
                      {"address", reinterpret_cast<std::intptr_t>(view.data)},
                      {"row_stride", view.row_stride},
                      {"plane_stride", view.plane_stride}});
  }
  return arrays;
}

void copy_rows(const ConstView& from, const View& to) {
  for (std::int64_t plane = 0; plane < to.planes; ++plane) {
    for (std::int64_t y = 0; y < to.height; ++y)
      std::memmove(to.raw_row(y, plane), from.raw_row(y, plane), to.row_bytes());
  }
}

}  // namespace

void bind_arrays(const Plan& plan, bool interleaved, Images inputs, Images outputs) {
  interpreter.ask("bind", {{"inputs", describe_arrays(plan, plan.inputs, interleaved, inputs)},
                           {"outputs", describe_arrays(plan, plan.outputs, interleaved, outputs)}});
}

std::optional<std::string> ReturnedArrays::collect() {
  const Json answer = interpreter.ask("collect");
  if (answer.contains("fault")) return answer["fault"].get<std::string>();
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Json& array = answer.at("arrays").at(i);
    View view = outputs_[i];
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python knows an address only as a number.
    view.data = reinterpret_cast<void*>(array.at("address").get<std::intptr_t>());
    view.row_stride = array.at("row_stride");
    view.plane_stride = array.at("plane_stride");
    arrays_.push_back({view, array.at("writable").get<bool>()});
  }
  return std::nullopt;
}

void ReturnedArrays::release() {
  arrays_.clear();
  interpreter.ask("release");
}

void ReturnedArrays::read_all() const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) copy_rows(arrays_[i].view, outputs_[i]);
}

void ReturnedArrays::write_all() const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (arrays_[i].is_writable) copy_rows(outputs_[i], arrays_[i].view);
  }
}

std::byte* ReturnedArrays::in_output(const Piece& piece) const {
  return static_cast<std::byte*>(outputs_[piece.image].data) + piece.offset;
}

std::byte* ReturnedArrays::in_array(const Piece& piece) const {
  const View& output = outputs_[piece.image];
  const std::int64_t row_bytes = output.row_stride * pixel_bytes(output.type);
  const std::int64_t row = piece.offset / row_bytes;
  return arrays_[piece.image].view.raw_row(row % output.height, row / output.height) +
         piece.offset % row_bytes;
}

void ReturnedArrays::read(Pieces pieces) const {
  if (arrays_.empty()) return;
  for (const Piece& piece : pieces) std::memmove(in_output(piece), in_array(piece), piece.bytes);
}

void ReturnedArrays::write(Pieces pieces) const {
  if (arrays_.empty()) return;
  for (const Piece& piece : pieces) {
    if (arrays_[piece.image].is_writable)
      std::memmove(in_array(piece), in_output(piece), piece.bytes);
  }
}

}  // namespace pixbench::python
