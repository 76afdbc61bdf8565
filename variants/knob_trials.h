#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <pixbench/variant.h>

namespace pixbench {

/// Chooses the knobs of a memory-bound kernel by timing it on noise images of the case's shapes.
/// Images that fit a core's own caches get no trial, since a rule serves them on every CPU.
class KnobTrials {
 public:
  /// Returns the kernel for these values of the knobs.
  using MakeKernel = std::function<Kernel(const KnobValues&)>;

  /// `usual` holds the default of every knob that `make` reads.
  KnobTrials(Shapes shapes, Context& context, KnobValues usual, MakeKernel make);
  KnobTrials(const KnobTrials&) = delete;
  KnobTrials& operator=(const KnobTrials&) = delete;
  ~KnobTrials();

  /// Returns the knob's value. Its trial has the values settled before it, and defaults otherwise.
  std::string settle(const std::string& name);

  /// Settles the knobs in this order, and returns the kernel.
  Kernel choose(const std::vector<std::string>& names);

 private:
  void allocate();

  Shapes shapes_;
  Context& context_;
  KnobValues values_;
  MakeKernel make_;
  std::vector<ConstView> inputs_;
  std::vector<View> outputs_;
};

}  // namespace pixbench
