#pragma once

// A store is a folder of files that never change, each named by the hash of its content. It has no
// index, so writers cannot conflict. Failures are `InputError`s.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "harness/model/provenance.h"
#include "harness/model/record.h"

namespace pixbench {

/// Returns true if the gate compares two different commits without uncommitted changes. Only such a
/// gate can join a chain of gates in the history.
bool links_two_commits(const Gate& gate);

struct Addition {
  std::filesystem::path stored_as;
  bool was_new = false;
  std::vector<std::string> notes;
};

/// Adds all of the files, or none if one cannot be read.
std::vector<Addition> add_to_store(const std::filesystem::path& store,
                                   const std::vector<std::string>& files,
                                   const Provenance& provenance);

/// Calls `take` with each record and its file's name. Returns an error message for each file that
/// could not be read.
std::vector<std::string> read_store(
    const std::filesystem::path& store,
    const std::function<void(const std::string&, const Record&)>& take);

}  // namespace pixbench
