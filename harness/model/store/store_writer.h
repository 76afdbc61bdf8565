#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/record.h"
#include "harness/model/store/provenance.h"

namespace pixbench {

struct Addition {
  /// The file that was added.
  std::string name;
  /// This is empty for a file of a folder that was left out.
  std::filesystem::path stored_as;
  bool was_new = false;
  std::vector<std::string> notes;
};

/// Adds all of the files and the records in the folders, or none if one cannot be read. A
/// measurement that the store already holds replaces its copies. Throws `InputError`.
std::vector<Addition> add_to_store(const std::filesystem::path& store,
                                   const std::vector<std::string>& paths,
                                   const Provenance& provenance);

/// Adds a record from memory, since another command may have overwritten its file by now.
Addition add_to_store(const std::filesystem::path& store, const Record& record,
                      const std::string& name, const Provenance& provenance);

}  // namespace pixbench
