#include "reports/profile/profile_reports.h"

#include <filesystem>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/environment_list.h"
#include "reports/profile/flame_graph.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

constexpr std::size_t most_terminal_rows = 10;
constexpr std::size_t most_page_rows = 30;
constexpr double least_listed_share = 0.002;

/// One of a profile's tables. A row has a time, a share, one other cell, and a name.
struct TimeTable {
  std::array<std::string, 2> headings;
  std::vector<std::array<std::string, 4>> rows;
};

std::vector<TimeTable> time_tables(const Profile& profile, std::size_t most_rows) {
  std::vector<TimeTable> tables{
      {{"with callees", "function"}}, {{"line", "in function"}}, {{"peak heap", "Func"}}};
  const auto add = [&](TimeTable& table, double seconds, std::string other, std::string name) {
    if (table.rows.size() < most_rows && seconds >= least_listed_share * profile.total_s)
      table.rows.push_back({time_text(seconds),
                            fmt::format("{:.1f}%", 100 * seconds / profile.total_s),
                            std::move(other), std::move(name)});
  };
  for (const FunctionTime& each : profile.functions)
    add(tables[0], each.seconds, time_text(each.with_callees_s), each.name);
  for (const LineTime& each : profile.lines)
    add(tables[1], each.seconds,
        fmt::format("{}:{}", std::filesystem::path(each.file).filename().string(), each.line),
        each.function);
  for (const FuncTime& each : profile.funcs)
    add(tables[2], each.seconds,
        each.peak_heap_bytes > 0 ? bytes_text(static_cast<double>(each.peak_heap_bytes)) : "",
        each.name);
  std::erase_if(tables, [](const TimeTable& table) { return table.rows.empty(); });
  return tables;
}

std::vector<std::string> summary_of(const Profile& profile) {
  std::vector<std::string> busy;
  busy.reserve(profile.thread_busy.size());
  for (const double share : profile.thread_busy)
    busy.push_back(fmt::format("{:.0f}%", 100 * share));
  std::vector<std::string> counts{count_text(profile.resources.page_faults) + " page faults"};
  for (const auto& [name, count] : profile.resources.counters)
    counts.push_back(count_text(count) + " " + boost::replace_all_copy(name, "_", " "));
  return {fmt::format("A call took {} on average, and {} without the sampler ({}, {}{}).",
                      time_text(profile.total_s), time_text(profile.unprofiled_s),
                      counted(profile.calls, "call"), counted(profile.samples, "sample"),
                      profile.subject.checked() ? "" : ", unchecked"),
          fmt::format("Threads busy: {}. Peak scratch memory: {}. A call has {}.",
                      fmt::join(busy, ", "),
                      bytes_text(static_cast<double>(profile.resources.scratch_bytes)),
                      fmt::join(counts, ", "))};
}

std::string outcome_line(const Outcome& outcome) {
  return fmt::format("{}: {}", status_name(outcome.status), outcome.reason);
}

PageObject profile_view(const Profile& profile, std::size_t number) {
  const Outcome& outcome = profile.subject.outcome;
  PageObject view{{"title", result_name(profile.subject)},
                  {"number", std::to_string(number)},
                  {"failure", if_any(outcome.ok() ? "" : outcome_line(outcome))}};
  if (!outcome.ok()) return view;
  PageList tables;
  for (const TimeTable& table : time_tables(profile, most_page_rows)) {
    PageList rows;
    for (const auto& [time, share, other, name] : table.rows)
      rows.emplace_back(
          PageObject{{"time", time}, {"share", share}, {"other", other}, {"name", name}});
    tables.emplace_back(PageObject{{"other_heading", table.headings[0]},
                                   {"name_heading", table.headings[1]},
                                   {"table_rows", rows}});
  }
  view.insert({{"summary", text_list(summary_of(profile))},
               {"notes", text_list(profile.notes)},
               {"graph", flame_graph(profile.call_tree, false)},
               {"tables", tables}});
  return view;
}

}  // namespace

std::string profile_table(const ProfileRun& run) {
  std::string text;
  std::map<std::string, int> skips;
  for (const Profile& profile : run.profiles) {
    const Outcome& outcome = profile.subject.outcome;
    if (outcome.status == Status::skipped) {
      ++skips[outcome.reason];
      continue;
    }
    text += result_name(profile.subject) + "\n";
    if (!outcome.ok()) {
      text += indented(outcome_line(outcome), 2) + "\n\n";
      continue;
    }
    for (const std::string& line : summary_of(profile)) text += "  " + line + "\n";
    for (const TimeTable& table : time_tables(profile, most_terminal_rows)) {
      TextTable cells({">a call", ">share", ">" + table.headings[0], table.headings[1]});
      for (const auto& row : table.rows) cells.add({row.begin(), row.end()});
      std::string lines = cells.text();
      lines.pop_back();
      text += "\n" + indented(lines, 2) + "\n";
    }
    for (const std::string& note : profile.notes) text += indented(note, 2) + "\n";
    text += "\n";
  }
  for (const auto& [reason, count] : skips)
    text += fmt::format("{} skipped: {}\n", counted(count, "case"), reason);
  return printable(text);
}

std::string profile_page(const ProfileRun& run) {
  PageList profiles;
  PageList skipped;
  for (const Profile& profile : run.profiles) {
    PageList& list = profile.subject.outcome.status == Status::skipped ? skipped : profiles;
    list.emplace_back(profile_view(profile, list.size()));
  }
  return render_page(
      "profile.html",
      {{"cpu", run.metadata.machine.cpu},
       {"started", run.metadata.started},
       {"sampler", std::string(sampler_names.at(static_cast<std::size_t>(run.sampler)))},
       {"incomplete", !run.metadata.complete},
       {"warnings", text_list(run.metadata.warnings)},
       {"has_several", profiles.size() > 1},
       {"profiles", profiles},
       {"has_skipped", !skipped.empty()},
       {"skipped", skipped},
       {"environment", environment_list(environment_of(run.metadata))}});
}

}  // namespace pixbench
