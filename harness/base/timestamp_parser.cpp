#include <memory>
#include <string_view>

#include <boost/algorithm/string/replace.hpp>
#include <glib.h>

#include "harness/base/timestamp.h"

namespace pixbench {

std::optional<std::int64_t> parse_timestamp(std::string text) {
  if (text.size() == std::string_view("2027-01-05").size()) text += "T00:00:00";
  boost::replace_last(text, " +", "+");
  boost::replace_last(text, " -", "-");
  const std::unique_ptr<GTimeZone, decltype(&g_time_zone_unref)> utc(g_time_zone_new_utc(),
                                                                     g_time_zone_unref);
  const std::unique_ptr<GDateTime, decltype(&g_date_time_unref)> time(
      g_date_time_new_from_iso8601(text.c_str(), utc.get()), g_date_time_unref);
  return time ? std::optional(g_date_time_to_unix(time.get())) : std::nullopt;
}

}  // namespace pixbench
