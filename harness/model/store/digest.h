// A digest is what a history needs of one run or gate, in a small part of the memory.

#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/model/record.h"

namespace pixbench {

/// Keeps each distinct text once, in valid UTF-8. Number 0 is the empty text.
class TextPool {
 public:
  TextPool() { number_of(""); }

  /// Several threads may call this at once, so the numbers vary from one reading to the next.
  std::uint32_t number_of(const std::string& text);

  [[nodiscard]] const std::deque<std::string>& texts() const { return texts_; }

 private:
  std::mutex mutex_;
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

/// One result or verdict. Its texts are numbers in a `TextPool`.
struct Observation {
  enum class Kind : std::uint8_t {
    timed,
    /// A gate gave a ratio between two commits.
    compared,
    /// A gate found the output right, and gave no such ratio.
    passed,
    failed,
    /// The machine could not run it.
    skipped,
    /// The variant declined the case, or a gate's candidate no longer has it.
    withdrawn
  };

  std::uint32_t subject = 0;
  /// This starts with the status and a colon.
  std::uint32_t reason = 0;
  std::uint32_t replay = 0;
  Kind kind = Kind::passed;
  /// This is a `TimingMethod`.
  std::uint8_t method = 0;
  bool accepted = false;
  bool has_pairs = false;
  /// This is the best time, or the logarithm of the ratio.
  double value = 0;
  /// This is the floor or 0, or half the width of the logarithm's 95% interval.
  double second_value = 0;
};

struct Digest {
  /// The hash of what was measured, when and where. It leaves out the commit, the branch and the
  /// machine's name, which flags can change.
  std::string identity;
  /// The record without its results or verdicts.
  Record heading;
  /// How many of its fields flags replaced.
  int overrides = 0;
  std::vector<Observation> observations;
  /// Where `read_store` found it.
  std::filesystem::path file;
};

Digest digest_of(Record record, TextPool& pool);

/// Reads the text of `Observation::subject`.
Result subject_of(const std::string& text);

/// Returns true if the gate compares two different commits without uncommitted changes. Only such a
/// gate can join a chain of gates in the history.
bool links_two_commits(const Gate& gate);

/// Returns true if `later` is what `--resume` made of the unfinished run `earlier`.
bool resumes(const Digest& later, const Digest& earlier);

inline bool is_same_measurement(const Digest& a, const Digest& b) {
  return a.identity == b.identity || resumes(a, b) || resumes(b, a);
}

/// Of two copies of a measurement, the better is the more complete, and then the better labelled.
bool is_better_copy(const Digest& a, const Digest& b);

}  // namespace pixbench
