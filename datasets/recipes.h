#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pixbench/suite.h>
#include <pixbench/view.h>

namespace pixbench {

struct DatasetInfo {
  std::string name;
  std::string description;
  bool floats_only = false;
  /// The domain that an algorithm must support to accept this dataset as floats.
  Domain needs = Domain::finite;
};

/// With this dataset, an input whose `PortOptions` name a file is filled from that file.
inline constexpr const char* files_dataset = "files";

const std::vector<DatasetInfo>& all_datasets();

/// Returns null if no dataset has that name.
const DatasetInfo* find_dataset(const std::string& name);

/// Fills `band` with the rows from `first_row` on of an image that is `height` rows tall. Any band
/// can be generated on its own, and has the same pixels on every machine.
void fill_from_dataset(const std::string& name, std::uint64_t seed, const View& band,
                       std::int64_t first_row, std::int64_t height);

}  // namespace pixbench
