#pragma once

#include <memory>
#include <optional>
#include <string>

#include <pixbench/plan.h>
#include <pixbench/sweep.h>

#include "datasets/image_pixels.h"

namespace pixbench {

struct Case {
  std::string algorithm;
  Shape shape;
  /// Every parameter of this pixel type.
  ParamValues params;
  /// Those that the preset or the user named. Only they appear in the label.
  ParamValues named_params;
  /// A dataset's name, or the image file's.
  std::string dataset;
  std::shared_ptr<const ImageFile> image;
  int threads = all_threads;
  std::optional<std::string> isa;
  std::optional<int> device;
  Layout layout;
  Plan plan;

  /// As `median/u8/3840x2160/radius=3/scene/threads=all`.
  [[nodiscard]] std::string label() const;

  /// As `--size` takes it.
  [[nodiscard]] std::string size_text() const;

  /// Equal for cases that differ at most in threads, instruction set and device, and so can share
  /// buffers.
  [[nodiscard]] std::string pixels_key() const;

  [[nodiscard]] double reference_steps() const;
};

}  // namespace pixbench
