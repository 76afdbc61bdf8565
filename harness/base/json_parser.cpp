#include <algorithm>
#include <charconv>
#include <deque>
#include <limits>
#include <string_view>

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "harness/base/json.h"

namespace pixbench {
namespace {

// Deeper nesting would overflow the stack of whatever copies or prints the value.
constexpr std::size_t most_levels = 64;

class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  using Size = rapidjson::SizeType;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON's handlers work this way.
  bool Null() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }
  bool String(const char* text, Size size, bool /*copy*/) { return add(std::string(text, size)); }
  bool RawNumber(const char* text, Size size, bool /*copy*/) {
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(text, text + size, whole);
    if (end == text + size && error == std::errc()) return add(whole);
    double real = std::numeric_limits<double>::quiet_NaN();
    std::from_chars(text, text + size, real);
    return add(real);
  }
  bool Key(const char* text, Size size, bool /*copy*/) {
    key_.assign(text, size);
    return true;
  }
  bool StartObject() { return open(Json::object()); }
  bool StartArray() { return open(Json::array()); }
  bool EndObject(Size /*members*/) { return close(); }
  bool EndArray(Size /*elements*/) { return close(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  Json root;

 private:
  Json& next_place() {
    if (open_.empty()) return root;
    if (open_.back()->is_array()) return open_.back()->emplace_back();
    // If a key repeats, the first value wins: Google Benchmark allows a user counter named
    // `real_time`, and writes it after the measured time.
    const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().emplace(key_, nullptr);
    return is_new ? member->second : repeats_.emplace_back();
  }
  bool add(Json value) {
    next_place() = std::move(value);
    return true;
  }
  bool open(Json empty) {
    if (open_.size() == most_levels) throw InputError("it is nested more than 64 levels deep");
    open_.push_back(&(next_place() = std::move(empty)));
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<Json*> open_;
  std::string key_;
  std::deque<Json> repeats_;
};

}  // namespace

Json parse_json(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::string scratch(text);
  rapidjson::InsituStringStream stream(scratch.data());
  TreeBuilder builder;
  const rapidjson::ParseResult parsed =
      rapidjson::Reader()
          .Parse<rapidjson::kParseInsituFlag | rapidjson::kParseNanAndInfFlag |
                 rapidjson::kParseNumbersAsStringsFlag>(stream, builder);
  if (!parsed.IsError() && stream.Tell() == text.size()) return std::move(builder.root);
  const std::string_view before =
      text.substr(0, parsed.IsError() ? parsed.Offset() : stream.Tell());
  throw InputError(fmt::format(
      "it is cut off, or not JSON in UTF-8, at line {}, column {}: {}",
      std::count(before.begin(), before.end(), '\n') + 1, before.size() - before.rfind('\n'),
      parsed.IsError() ? rapidjson::GetParseError_En(parsed.Code()) : "A zero byte."));
}

}  // namespace pixbench
