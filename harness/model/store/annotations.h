// What people add to a store beside its measurements. Failures are `InputError`s.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pixbench {

/// One series' part of an acknowledged finding.
struct AcknowledgedFinding {
  std::string kind;
  std::string variant;
  std::string case_label;
  /// The machine's id, and then its name if it has one.
  std::string machine;
  std::string branch;
  /// The finding lay after the commit `after`, and no later than `until`. A run without a commit
  /// goes by its identity.
  std::string after;
  std::string until;
  /// A regression that grows well past this ratio stands again, as does a failure of another
  /// status.
  double ratio = 1;
  std::string status;
  /// The identity of the run or gate that showed a failure or an absence.
  std::string run;
};

struct Acknowledgement {
  std::string reason;
  std::vector<AcknowledgedFinding> findings;
};

/// The series of the variant `from` go on under the name `to`.
struct Rename {
  std::string from;
  std::string to;
};

struct Annotations {
  std::vector<Acknowledgement> acknowledgements;
  std::vector<Rename> renames;

  /// Returns the name that a variant has after all of its renames.
  [[nodiscard]] std::string current_name(std::string variant) const;
};

/// Adds an error message to `complaints` for each file that cannot be read.
Annotations read_annotations(const std::filesystem::path& store,
                             std::vector<std::string>& complaints);

/// These return the new file.
std::filesystem::path annotate(const std::filesystem::path& store,
                               const Acknowledgement& acknowledgement);
std::filesystem::path annotate(const std::filesystem::path& store, const Rename& rename);

}  // namespace pixbench
