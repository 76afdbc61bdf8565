#include "harness/profile/code_comparison.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/profile/same_instructions.h"

namespace pixbench {
namespace {

constexpr double least_hot_share = 0.01;
constexpr double least_share_with_lines = 0.5;
// A move by whole cache lines is no likely cause of a greater slowdown than this.
constexpr double greatest_aligned_layout_ratio = 1.25;
constexpr std::uint64_t code_line_bytes = 64;

struct SymbolShare {
  const Symbol* symbol = nullptr;
  /// These are shares of a call, without and with the callees.
  double own = 0;
  double with_callees = 0;
};

/// Returns the symbols outside the runtime, the one with the most time of its own first.
std::vector<SymbolShare> symbol_shares(const TimedStacks& stacks) {
  std::map<const Symbol*, SymbolShare> shares;
  for (const auto& [stack, seconds] : stacks.seconds) {
    std::set<const Symbol*> symbols;
    for (const Location* location : stack) {
      if (!location->symbol->is_runtime) symbols.insert(location->symbol);
    }
    for (const Symbol* symbol : symbols) {
      SymbolShare& share = shares.try_emplace(symbol, SymbolShare{symbol}).first->second;
      share.with_callees += seconds / stacks.wall_s;
      if (symbol == stack[charged_frame(stack)]->symbol) share.own += seconds / stacks.wall_s;
    }
  }
  std::vector<SymbolShare> sorted;
  sorted.reserve(shares.size());
  for (const auto& [symbol, share] : shares) sorted.push_back(share);
  std::sort(sorted.begin(), sorted.end(),
            [](const SymbolShare& a, const SymbolShare& b) { return a.own > b.own; });
  return sorted;
}

/// The two executables may have different names, so only a library is matched by its name.
std::string file_key(const Symbol& symbol) {
  const std::string name = symbol.binary->file_name();
  const std::size_t suffix = name.find(".so");
  return suffix == std::string::npos ? "" : name.substr(0, suffix);
}

std::string name_under(const Naming& naming, const Symbol& symbol) {
  return naming.function_of({&symbol});
}

const Symbol* twin_among(const std::vector<SymbolShare>& others, const Symbol& symbol,
                         const Naming& naming) {
  for (const SymbolShare& other : others) {
    if (name_under(naming, *other.symbol) == name_under(naming, symbol) &&
        have_same_instructions(symbol, *other.symbol))
      return other.symbol;
  }
  return nullptr;
}

const Symbol* hottest_symbol_of(const TimedStacks& stacks, const Naming& naming,
                                const std::string& function) {
  std::map<const Symbol*, double> sums;
  for (const auto& [stack, seconds] : stacks.seconds) {
    const Location& location = *stack[charged_frame(stack)];
    if (naming.function_of(location) == function) sums[location.symbol] += seconds;
  }
  return greatest_of(sums).first;
}

}  // namespace

Naming common_naming(const ProfiledPair& sides) {
  Naming naming{.shows_inlined = (share_with_lines(sides[0]) > least_share_with_lines) ==
                                 (share_with_lines(sides[1]) > least_share_with_lines)};
  const std::vector<SymbolShare> older = symbol_shares(sides[0]);
  const std::vector<SymbolShare> newer = symbol_shares(sides[1]);
  std::set<const Symbol*> matched;
  std::set<std::string> stripped_files;
  for (const SymbolShare& ours : newer) {
    for (const SymbolShare& theirs : older) {
      if (ours.symbol->has_name && theirs.symbol->has_name) continue;
      const SymbolShare& unnamed = ours.symbol->has_name ? theirs : ours;
      if (unnamed.own >= least_hot_share) stripped_files.insert(file_key(*unnamed.symbol));
      if (matched.contains(theirs.symbol) || !have_same_instructions(*ours.symbol, *theirs.symbol))
        continue;
      naming.renamed[theirs.symbol] = ours.symbol->name;
      matched.insert({ours.symbol, theirs.symbol});
      break;
    }
  }
  const auto has_name_on_both_sides = [&](const Symbol& symbol) {
    const auto is_namesake = [&](const SymbolShare& each) {
      return each.symbol->name == symbol.name;
    };
    return symbol.has_name && std::any_of(older.begin(), older.end(), is_namesake) &&
           std::any_of(newer.begin(), newer.end(), is_namesake);
  };
  std::map<const Symbol*, std::string> changed;
  std::map<std::string, std::vector<std::string>> hot_names;
  for (const auto* side : {&newer, &older}) {
    for (const auto& [symbol, own, with_callees] : *side) {
      if (symbol->binary == nullptr || matched.contains(symbol) ||
          !stripped_files.contains(file_key(*symbol)) || has_name_on_both_sides(*symbol))
        continue;
      std::vector<std::string>& names = hot_names[changed[symbol] = file_key(*symbol)];
      if (names.empty() || (side == &newer && own >= least_hot_share))
        names.push_back(symbol->name);
    }
  }
  for (const auto& [symbol, file] : changed)
    naming.renamed[symbol] = fmt::format("{}", fmt::join(hot_names[file], " or "));
  return naming;
}

std::optional<bool> is_unchanged(const ProfiledPair& sides, const Naming& naming,
                                 const std::string& function) {
  const Symbol* older = hottest_symbol_of(sides[0], naming, function);
  const Symbol* newer = hottest_symbol_of(sides[1], naming, function);
  if (older == nullptr || newer == nullptr || newer->binary == nullptr) return std::nullopt;
  return have_same_instructions(*older, *newer);
}

std::optional<SideDifference> moved_hot_code(const ProfiledPair& sides, const Naming& naming,
                                             double ratio) {
  const auto has_moved = [&](const Symbol& one, const Symbol& other) {
    return ratio < greatest_aligned_layout_ratio
               ? one.address != other.address
               : (one.address - other.address) % code_line_bytes != 0;
  };
  const std::array shares{symbol_shares(sides[0]), symbol_shares(sides[1])};
  std::optional<SideDifference> moved;
  for (const std::size_t side : {0, 1}) {
    for (const auto& [symbol, own, with_callees] : shares[side]) {
      if (with_callees < least_hot_share) continue;
      const Symbol* twin = twin_among(shares[1 - side], *symbol, naming);
      if (twin == nullptr) return std::nullopt;
      if (!moved && side == 1 && own >= least_hot_share && has_moved(*twin, *symbol))
        moved = {name_under(naming, *symbol), fmt::format("{:#x}", twin->address),
                 fmt::format("{:#x}", symbol->address)};
    }
  }
  return moved;
}

}  // namespace pixbench
