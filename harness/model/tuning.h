// The content of a `tuning.json`, as tuning.schema.json describes it.

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include <pixbench/knob.h>
#include <pixbench/parameter.h>
#include <pixbench/view.h>

namespace pixbench {

/// The knob values that a search found for one variant on one case.
struct Tuning {
  int format = 1;
  /// The CPU or the device on which the search ran.
  std::string processor;
  std::string variant;
  PixelType type = PixelType::u8;
  std::int64_t width = 1;
  std::int64_t height = 1;
  ParamValues params;
  int threads = 1;
  std::string isa;
  KnobValues knobs;
  /// The file that it was read from. This is not stored.
  std::string path;
};

inline constexpr const char* tuning_file_name = "tuning.json";

std::string tuning_text(const Tuning& tuning);

/// `path` names the file, or the folder that holds it. Throws `InputError`.
Tuning read_tuning(std::filesystem::path path);

}  // namespace pixbench
