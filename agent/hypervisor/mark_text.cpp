#include "agent/hypervisor/mark_text.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace rouse {

std::string format_mark(const Mark& mark) {
  boost::json::object fields;
  if (mark.asleep_since) fields["asleep_since"] = mark.asleep_since->time_since_epoch().count();
  if (!mark.saved_stamp.empty()) fields["saved_stamp"] = mark.saved_stamp;
  if (mark.held_until) fields["held_until"] = mark.held_until->time_since_epoch().count();
  if (!mark.hold_note.empty()) fields["hold_note"] = mark.hold_note;
  return boost::json::serialize(fields);
}

std::optional<Mark> parse_mark(std::string_view text) {
  boost::json::error_code error;
  boost::json::value parsed = boost::json::parse(text, error);
  if (error || !parsed.is_object()) return std::nullopt;
  const auto time = [&](const char* key) -> std::optional<Time> {
    const auto* seconds = parsed.get_object()[key].if_int64();
    if (seconds == nullptr || *seconds < 0 || *seconds > (std::int64_t{1} << 36)) return std::nullopt;
    return Time{Duration{*seconds}};
  };
  const auto words = [&](const char* key) {
    const auto* found = parsed.get_object()[key].if_string();
    return found != nullptr ? std::string{*found} : "";
  };
  return Mark{time("asleep_since"), words("saved_stamp"), time("held_until"), words("hold_note")};
}

}  // namespace rouse
