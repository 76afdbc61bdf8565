#pragma once

#include <vector>

#include "harness/profile/binary.h"
#include "harness/profile/recording.h"

namespace pixbench {

/// The frames of a call stack, from the outermost inwards.
using Stack = std::vector<const Location*>;

/// Turns the samples of one process into stacks, with libdwfl and the files' unwind tables.
class Unwinder {
 public:
  Unwinder(std::vector<LoadedFile> files, Binaries& binaries);
  Unwinder(const Unwinder&) = delete;
  Unwinder& operator=(const Unwinder&) = delete;

  [[nodiscard]] const std::vector<LoadedFile>& files() const { return files_; }

  /// Leaves out the frames of the harness that called the timed code.
  Stack unwind(const RawSample& sample);

 private:
  const Location& locate(std::uint64_t address);
  static int visit_frame(Dwfl_Frame* frame, void* unwinder);

  std::vector<LoadedFile> files_;
  Binaries& binaries_;
  DwflSession session_;
  std::unordered_map<std::uint64_t, const Location*> located_;
  /// These two belong to the current call of `unwind`.
  const RawSample* sample_ = nullptr;
  Stack stack_;
};

}  // namespace pixbench
