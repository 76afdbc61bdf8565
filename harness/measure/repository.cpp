#include "harness/measure/repository.h"

#include <cstdlib>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/platform/process_start.h"
#include "harness/platform/tool.h"

namespace pixbench {
namespace {

ToolOutput run_git(const std::filesystem::path& folder, const std::vector<std::string>& arguments) {
  std::vector<std::string> command{
      "git", "--no-optional-locks", "-c", "core.hooksPath=/dev/null", "-C", folder};
  command.insert(command.end(), arguments.begin(), arguments.end());
  ToolOutput output = run_tool(command);
  if (output.status == could_not_start) throw InputError("git is needed, and is not in PATH");
  if (output.out.ends_with('\n')) output.out.pop_back();
  return output;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines = split_at(text, '\n');
  std::erase(lines, "");
  return lines;
}

}  // namespace

Repository::Repository(const std::filesystem::path& folder) : top_(folder) {
  for (const std::string& name : git_lines({"rev-parse", "--local-env-vars"})) {
    // These hold settings, such as safe.directory, and no place.
    if (!name.starts_with("GIT_CONFIG_")) unsetenv(name.c_str());
  }
  top_ = git({"rev-parse", "--show-toplevel"});
}

std::filesystem::path Repository::common_folder() const {
  return git({"rev-parse", "--path-format=absolute", "--git-common-dir"});
}

std::string Repository::git(const std::vector<std::string>& arguments) const {
  const ToolOutput output = run_git(top_, arguments);
  if (output.status == 0) return output.out;
  throw InputError(fmt::format(
      "git {} failed in {}: {}", arguments.at(arguments.front() == "-c" ? 2 : 0),
      std::filesystem::absolute(top_).lexically_normal().string(), boost::trim_copy(output.err)));
}

std::optional<std::string> Repository::try_git(const std::vector<std::string>& arguments) const {
  const ToolOutput output = run_git(top_, arguments);
  return output.status == 0 ? std::optional(output.out) : std::nullopt;
}

std::vector<std::string> Repository::git_lines(const std::vector<std::string>& arguments) const {
  return lines_of(git(arguments));
}

std::string Repository::commit_of(const std::string& revision) const {
  const auto commit_at = [&](const std::string& folder) {
    return try_git({"rev-parse", "--verify", "--quiet", folder + revision + "^{commit}"});
  };
  if (const auto tag = commit_at("refs/tags/");
      tag && commit_at("refs/heads/").value_or(*tag) != *tag)
    throw InputError(fmt::format(
        "a branch and a tag both have the name in '{0}', so write heads/{0} or tags/{0}",
        revision));
  // A revision such as :/text takes no suffix, so it is resolved before it is peeled.
  std::optional<std::string> name =
      try_git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision});
  if (name && !name->starts_with('^'))
    name = try_git({"rev-parse", "--verify", "--quiet", *name + "^{commit}"});
  if (name && !name->starts_with('^')) return *name;
  throw InputError(fmt::format(
      "'{}' is no commit of this repository{}", revision,
      shallow_commits().empty()
          ? ""
          : ". This is a shallow clone, so fetch the rest with: git fetch --unshallow"));
}

bool Repository::is_ancestor(const std::string& older, const std::string& newer) const {
  return try_git({"merge-base", "--is-ancestor", older, newer}).has_value();
}

std::vector<std::string> Repository::shallow_commits() const {
  const std::filesystem::path list = common_folder() / "shallow";
  return std::filesystem::exists(list) ? lines_of(read_file(list)) : std::vector<std::string>();
}

Source Repository::source_of(const std::string& commit) const {
  Source source{commit, git({"log", "-1", "--no-show-signature", "--format=%cI", commit, "--"})};
  // Only the commit's own header names the parents that a shallow clone lacks.
  for (const std::string& line : git_lines({"cat-file", "commit", commit})) {
    if (line.starts_with("author ")) break;
    if (line.starts_with("parent ")) source.parents.push_back(line.substr(line.find(' ') + 1));
  }
  return source;
}

Source Repository::working_source() const {
  Source source = source_of(commit_of("HEAD"));
  constexpr std::string_view prefix = "refs/heads/";
  if (const std::optional<std::string> head = try_git({"symbolic-ref", "--quiet", "HEAD"});
      head && head->starts_with(prefix))
    source.branch = head->substr(prefix.size());
  source.dirty = !git({"status", "--porcelain", "--untracked-files=no"}).empty();
  return source;
}

}  // namespace pixbench
