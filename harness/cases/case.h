#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pixbench/plan.h>
#include <pixbench/sweep.h>

#include "datasets/image_pixels.h"
#include "harness/cases/catalog.h"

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
  /// Such a case is for distributed variants, and any other for the rest.
  std::optional<int> ranks;
  std::vector<std::string> launcher;
  Layout layout;
  Plan plan;

  /// As `median/u8/3840x2160/radius=3/scene/threads=all`.
  [[nodiscard]] std::string label() const;

  /// As `--size` takes it.
  [[nodiscard]] std::string size_text() const;

  /// Equal for cases that differ at most in threads, ranks, instruction set and device, and so can
  /// share buffers.
  [[nodiscard]] std::string pixels_key() const;

  [[nodiscard]] double reference_steps() const;
};

/// Cases that can share buffers, because they have one `pixels_key`.
using CaseGroup = std::vector<Case>;

/// In the order in which the groups first appear.
std::vector<CaseGroup> group_by_pixels(const std::vector<Case>& cases);

/// A device has no threads or instruction set to vary, so it runs just one case of a group: the one
/// that the host does best, where a reader looks for the comparison.
bool meets(const VariantInfo& variant, const Case& member, const CaseGroup& group);

}  // namespace pixbench
