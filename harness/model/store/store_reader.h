#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/store/annotations.h"
#include "harness/model/store/digest.h"

namespace pixbench {

struct StoreContent {
  /// These are the texts that the observations refer to.
  std::vector<std::string> texts;
  /// There is one for each measurement, however many files hold it.
  std::vector<Digest> digests;
  Annotations annotations;
  /// An error message for each file that could not be read.
  std::vector<std::string> complaints;
  /// A sentence for each pair of copies that disagree on their commit.
  std::vector<std::string> conflicts;
};

/// Throws `InputError` if there is no such folder.
StoreContent read_store(const std::filesystem::path& store);

}  // namespace pixbench
