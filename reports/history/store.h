#pragma once

// A store is a folder of files that never change, each named by the hash of its content. It has no
// index, so writers cannot conflict. Failures are `InputError`s.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "reports/history/provenance.h"
#include "reports/record.h"

namespace pixbench {

/// Whether a gate's ratios can be part of a chain.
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

/// Hands over each record with its file's name. Returns a complaint for each file that it could not
/// read.
std::vector<std::string> read_store(
    const std::filesystem::path& store,
    const std::function<void(const std::string&, const Record&)>& take);

}  // namespace pixbench
