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
  /// This holds every parameter that applies to the pixel type.
  ParamValues params;
  /// These are the parameters that the preset or the user named. Only they appear in the label.
  ParamValues named_params;
  /// The name of the dataset or the image file.
  std::string dataset;
  std::shared_ptr<const ImageFile> image;
  int threads = all_threads;
  std::optional<std::string> isa;
  std::optional<int> device;
  /// A case with ranks runs only distributed variants, and a case without runs only the others.
  std::optional<int> ranks;
  std::vector<std::string> launcher;
  Layout layout;
  Plan plan;
  /// The values of `--knob`. A variant takes those whose knobs it declares.
  KnobValues knobs;
  /// True if workers must use `plan` in place of the one that their suite would make.
  bool imposes_plan = false;

  /// Returns text such as `median/u8/3840x2160/radius=3/scene/threads=all`.
  [[nodiscard]] std::string label() const;

  /// Returns the size in the form that `--size` takes.
  [[nodiscard]] std::string size_text() const;

  /// Returns a key that is equal for cases that can share buffers: those that differ only in
  /// threads, ranks, instruction set, knobs or device.
  [[nodiscard]] std::string pixels_key() const;

  [[nodiscard]] double reference_steps() const;
};

/// Cases that can share buffers, because they have one `pixels_key`.
using CaseGroup = std::vector<Case>;

/// Returns the groups in the order of their first cases.
std::vector<CaseGroup> group_by_pixels(const std::vector<Case>& cases);

/// Returns true if the case is of the variant's algorithm, and for its kind of execution.
bool applies_to(const VariantInfo& variant, const Case& the_case);

/// Returns true if the variant is to be timed on this member of the group. Threads and instruction
/// sets do not affect a device variant, so it runs only the member with the most threads, where
/// readers will compare it with the CPU.
bool is_timed_on(const VariantInfo& variant, const Case& member, const CaseGroup& group);

/// Orders cases by algorithm, then by ranks so that jobs restart as seldom as possible, and then
/// from the smallest image to the largest.
bool runs_before(const Case& first, const Case& second);

}  // namespace pixbench
