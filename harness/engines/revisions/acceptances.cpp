#include "harness/engines/revisions/acceptances.h"

#include <algorithm>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

constexpr std::size_t commit_digits = 10;
constexpr const char* remedy =
    "Fetch the whole history, with git fetch --unshallow or with fetch-depth: 0.";

/// People quote a filter as they would in a shell, and may follow it with punctuation.
Acceptance parse_acceptance(const std::string& commit, const std::string& value) {
  const std::size_t space = std::min(value.find_first_of(" \t"), value.size());
  Acceptance acceptance{commit.substr(0, commit_digits), value.substr(0, space),
                        boost::trim_copy(value.substr(space))};
  std::erase_if(acceptance.filter, boost::is_any_of("'\"`"));
  boost::trim_right_if(acceptance.filter, boost::is_any_of(",:;"));
  return acceptance;
}

}  // namespace

Acceptances read_acceptances(const Repository& repository, const std::string& base) {
  const std::vector<std::string> cuts = repository.shallow_commits();
  // The base may have merged any commit behind these, and the clone cannot tell which.
  std::vector<std::string> cuts_in_base = cuts;
  std::erase_if(cuts_in_base,
                [&](const std::string& cut) { return !repository.is_ancestor(cut, base); });

  Acceptances found;
  int doubted = 0;
  bool is_cut_short = false;
  for (const std::string& line : repository.git_lines(
           {"log", "--no-show-signature",
            "--format=%H%x1f%(trailers:key=Perf-Accept,valueonly,unfold,separator=%x1f)",
            base + "..HEAD", "--"})) {
    const std::vector<std::string> fields = split_at(line, '\x1f');
    const std::string& commit = fields.front();
    is_cut_short |= std::find(cuts.begin(), cuts.end(), commit) != cuts.end();
    for (auto value = fields.begin() + 1; value != fields.end(); ++value) {
      Acceptance acceptance = parse_acceptance(commit, *value);
      if (acceptance.filter.empty()) continue;
      if (std::all_of(cuts_in_base.begin(), cuts_in_base.end(), [&](const std::string& cut) {
            return repository.is_ancestor(cut, commit);
          })) {
        found.valid.push_back(std::move(acceptance));
      } else {
        ++doubted;
      }
    }
  }
  if (doubted > 0) {
    found.warnings.push_back(
        fmt::format("the gate ignores {}, since this shallow clone cannot show what the base has "
                    "already merged. {}",
                    counted(doubted, "Perf-Accept trailer"), remedy));
  } else if (is_cut_short) {
    found.warnings.push_back(
        fmt::format("this shallow clone lacks the commits between the base and HEAD, and so their "
                    "Perf-Accept trailers. {}",
                    remedy));
  }
  return found;
}

}  // namespace pixbench
