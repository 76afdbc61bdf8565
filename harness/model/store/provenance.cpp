#include "harness/model/store/provenance.h"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/base/timestamp.h"
#include "harness/model/run_json.h"

namespace pixbench {
namespace {

constexpr std::size_t shortest_abbreviation = 7;
constexpr std::size_t full_hash_digits = 40;

Json overrides_of(const Json& record) {
  const Json list = record.value("overridden", Json());
  return list.is_array() ? list : Json::array();
}

bool is_overridden(const Json& record, const char* field) {
  const Json list = overrides_of(record);
  return std::find(list.begin(), list.end(), field) != list.end();
}

/// Changes the provenance of one record's JSON.
class ProvenanceEditor {
 public:
  ProvenanceEditor(Json& record, bool from_flags, std::vector<std::string>& notes)
      : record_(record), own_(metadata_from_json(record)), from_flags_(from_flags), notes_(notes) {}

  void apply(const Provenance& wanted) {
    Source& source = own_.source;
    if (wanted.commit) set_commit(*wanted.commit);
    if (wanted.commit_time &&
        parse_timestamp(*wanted.commit_time) != parse_timestamp(source.commit_time.value_or("")))
      set("commit_time", *wanted.commit_time, source.commit_time.has_value());
    if (!wanted.parents.empty() && wanted.parents != source.parents)
      set("parents", wanted.parents, !source.parents.empty());
    if (wanted.branch) set_branch(*wanted.branch);
    if (wanted.machine && wanted.machine != own_.machine.name) {
      record_["machine"]["name"] = *wanted.machine;
      if (!own_.machine.name) return;
      mark("machine");
      notes_.push_back(
          fmt::format("its machine is now {}, instead of {}", *wanted.machine, *own_.machine.name));
    }
  }

 private:
  void mark(const char* field) {
    if (!from_flags_ || is_overridden(record_, field)) return;
    Json list = overrides_of(record_);
    list.push_back(field);
    record_["overridden"] = list;
  }

  void set(const char* field, Json value, bool had_one) {
    record_["source"][field] = std::move(value);
    if (had_one) mark(field);
  }

  void set_commit(const std::string& commit) {
    Source& source = own_.source;
    const std::string own = source.commit.value_or("");
    if (own == commit || abbreviates(commit, own)) return;
    if (abbreviates(own, commit)) return set("commit", commit, false);
    if (own.size() >= full_hash_digits &&
        (boost::istarts_with(own, commit) || plain_branch(commit) == source.branch ||
         commit.starts_with("origin/"))) {
      notes_.push_back(fmt::format("'{}' could be several commits, so it keeps its own, {}", commit,
                                   short_commit(own)));
      return;
    }
    if (!own.empty())
      notes_.push_back(fmt::format("its commit is now {}, instead of {}", short_commit(commit),
                                   short_commit(own)));
    set("commit", commit, !own.empty());
    // These described the other commit.
    record_["source"].update({{"commit_time", nullptr}, {"dirty", false}});
    record_["source"].erase("parents");
    source.commit_time.reset();
    source.parents.clear();
  }

  void set_branch(const std::string& branch) {
    const std::string own = plain_branch(own_.source.branch.value_or(""));
    if (own == branch || "origin/" + own == branch) return;
    if (!own.empty())
      notes_.push_back(fmt::format("its branch is now {}, instead of {}", branch, own));
    set("branch", branch, !own.empty());
  }

  Json& record_;
  Run own_;
  bool from_flags_;
  std::vector<std::string>& notes_;
};

}  // namespace

bool abbreviates(const std::string& name, const std::string& commit) {
  return name.size() >= shortest_abbreviation && name.size() <= commit.size() &&
         commit.find_first_not_of("0123456789abcdef") == std::string::npos &&
         (commit.size() >= full_hash_digits || name.size() == commit.size()) &&
         boost::istarts_with(commit, name);
}

std::string plain_branch(const std::string& name) {
  for (const std::string_view prefix : {"refs/heads/", "heads/"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

void apply_provenance(const Provenance& flags, Json& record, std::vector<std::string>& notes) {
  ProvenanceEditor(record, true, notes).apply(flags);
}

void merge_provenance(const Json& copy, const Provenance& flags, Json& stored,
                      std::vector<std::string>& notes) {
  const Run run = metadata_from_json(copy);
  const std::string commit = run.source.commit.value_or("");
  const std::string branch = plain_branch(run.source.branch.value_or(""));
  const bool commit_holds = flags.commit
                                ? flags.commit == commit || abbreviates(*flags.commit, commit)
                                : !is_overridden(stored, "commit");
  Provenance own;
  if (!commit.empty() && commit_holds) {
    own.commit = commit;
    if (!is_overridden(stored, "commit_time")) own.commit_time = run.source.commit_time;
    if (!is_overridden(stored, "parents")) own.parents = run.source.parents;
  }
  if (!branch.empty() && !flags.branch && !is_overridden(stored, "branch")) own.branch = branch;
  if (!is_overridden(stored, "machine")) own.machine = run.machine.name;
  ProvenanceEditor(stored, false, notes).apply(own);
  if (own.commit && run.source.dirty) stored["source"]["dirty"] = true;
  apply_provenance(flags, stored, notes);
}

void copy_provenance(const Json& from, Json& to) {
  for (const char* field : {"source", "overridden"}) {
    if (from.contains(field)) to[field] = from[field];
  }
  if (const auto name = metadata_from_json(from).machine.name) to["machine"]["name"] = *name;
}

int count_overrides(const Json& record) { return static_cast<int>(overrides_of(record).size()); }

}  // namespace pixbench
