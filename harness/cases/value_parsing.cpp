#include "harness/cases/value_parsing.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/base/text.h"
#include "harness/cases/names.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

template <class Number>
std::optional<Number> parse_all_of(const std::string& text) {
  const char* end = text.data() + text.size();
  Number number{};
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

const std::map<std::string, Size>& named_sizes() {
  static const std::map<std::string, Size> sizes{
      {"720p", {1280, 720}}, {"1080p", {1920, 1080}}, {"4k", {3840, 2160}}, {"8k", {7680, 4320}}};
  return sizes;
}

}  // namespace

std::optional<double> parse_number(const std::string& text) {
  const std::optional<double> number = parse_all_of<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::int64_t parse_whole(const std::string& flag, const std::string& text, std::int64_t min,
                         std::int64_t max) {
  const std::optional<std::int64_t> number = parse_all_of<std::int64_t>(text);
  if (!number || *number < min || *number > max) {
    throw InputError(
        fmt::format("{} must be a whole number from {} to {}, not '{}'", flag, min, max, text));
  }
  return *number;
}

double parse_share(const std::string& flag, const std::string& text, double max) {
  const bool is_percentage = text.ends_with('%');
  const double share =
      parse_number(text.substr(0, text.size() - (is_percentage ? 1 : 0))).value_or(-1) /
      (is_percentage ? 100 : 1);
  if (share < 0 || share > max)
    throw InputError(fmt::format("{} must be from 0 to {:g}, or from 0% to {:g}%, not '{}'", flag,
                                 max, 100 * max, text));
  return share;
}

PixelType parse_type(const std::string& text) {
  static const std::map<std::string, std::string> aliases{
      {"uint8", "u8"},   {"uint16", "u16"},  {"int16", "s16"},   {"i16", "s16"},
      {"uint32", "u32"}, {"float", "f32"},   {"float32", "f32"}, {"complex64", "c64"},
      {"int8", "s8"},    {"i8", "s8"},       {"int32", "s32"},   {"i32", "s32"},
      {"half", "f16"},   {"float16", "f16"}, {"double", "f64"},  {"float64", "f64"}};
  const std::string name = normalised_name(text);
  if (const auto type = type_named(aliases.contains(name) ? aliases.at(name) : name)) return *type;
  throw unknown_name("pixel type", text,
                     {known_pixel_type_names.begin(), known_pixel_type_names.end()});
}

std::vector<std::string> size_names() {
  std::vector<std::string> names;
  for (const auto& [name, size] : named_sizes()) names.push_back(name);
  return names;
}

Size parse_size(const std::string& text, int ranks) {
  std::string plain = boost::replace_all_copy(boost::to_lower_copy(text), "×", "x");
  std::replace(plain.begin(), plain.end(), '*', 'x');
  if (named_sizes().contains(plain)) return named_sizes().at(plain);
  try {
    const std::vector<std::string> parts = split_at(plain, 'x');
    const auto whole = [&](std::size_t index) {
      const auto number = index < parts.size() && parts.size() <= 3
                              ? parse_all_of<std::int64_t>(parts[index])
                              : std::nullopt;
      if (!number) throw InputError("write WIDTHxHEIGHT or WIDTHxHEIGHTxPLANES, as in 1920x1080");
      return *number;
    };
    const Size size{whole(0), whole(1), parts.size() == 3 ? whole(2) : 0};
    require_within_limits(
        {PixelType::u8, size.width, size.height, parts.size() == 3 ? size.planes : 1}, ranks);
    return size;
  } catch (const InputError& error) {
    throw InputError(fmt::format("--size {}: {}", text, error.what()));
  }
}

int parse_threads(const std::string& text) {
  if (normalised_name(text) == "all") return all_threads;
  const std::optional<int> count = parse_all_of<int>(text);
  if (!count || *count < 1 || *count > most_threads) {
    throw InputError(fmt::format("--threads must be 'all' or a number from 1 to {}, not '{}'",
                                 most_threads, text));
  }
  return *count;
}

std::vector<int> parse_cpu_list(const std::string& text) {
  std::vector<int> cpus;
  for (const std::string& part : split_at(text, ',')) {
    const std::vector<std::string> ends = split_at(part, '-');
    const std::optional<int> first = parse_all_of<int>(ends.front());
    const std::optional<int> last = parse_all_of<int>(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last || *last >= CPU_SETSIZE) {
      throw InputError(
          fmt::format("--cpus takes CPU numbers and ranges, as in 0,2-3, not '{}'", text));
    }
    for (int cpu = *first; cpu <= *last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

std::pair<std::string, std::string> parse_setting(const std::string& flag,
                                                  const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError(fmt::format("{} takes NAME=VALUE, not '{}'", flag, text));
  }
  return {boost::trim_copy(text.substr(0, equals)), boost::trim_copy(text.substr(equals + 1))};
}

std::string threads_text(int threads) {
  return threads == all_threads ? "all" : std::to_string(threads);
}

}  // namespace pixbench
