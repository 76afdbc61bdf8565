#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace pixbench {

/// The commit, branch and machine name to store instead of those that a results file records.
struct Provenance {
  std::optional<std::string> commit;
  std::optional<std::string> commit_time;
  std::vector<std::string> parents;
  std::optional<std::string> branch;
  std::optional<std::string> machine;
};

/// Returns true if `name` is the start of the hash `commit`, and long enough to stand for it.
bool abbreviates(const std::string& name, const std::string& commit);

/// Returns `main` for `refs/heads/main` and `heads/main`.
std::string plain_branch(const std::string& name);

/// Puts the flags' values into a record's JSON, and adds a note for a commit or branch that they
/// replace. The JSON lists such fields under `overridden`.
void apply_provenance(const Provenance& flags, nlohmann::json& record,
                      std::vector<std::string>& notes);

/// Updates a stored record from another copy of it. The copy's own values do not replace those
/// that flags gave before, so the order of additions does not undo a correction.
void merge_provenance(const nlohmann::json& copy, const Provenance& flags, nlohmann::json& stored,
                      std::vector<std::string>& notes);

/// Gives `to` the source, the machine's name and the list of overrides that `from` has.
void copy_provenance(const nlohmann::json& from, nlohmann::json& to);

/// Counts the fields that flags replaced.
int count_overrides(const nlohmann::json& record);

}  // namespace pixbench
