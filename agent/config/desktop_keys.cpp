#include <algorithm>

#include "agent/config/holidays.hpp"
#include "agent/config/keys.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

std::vector<Day> parse_holidays(const Node& value) {
  std::vector<Day> days;
  for (const auto& some : value.each([&](const std::string& text) {
         if (!lower_ascii(text).ends_with(".ics")) return parse_days(text);
         return read_holidays(Node{.kind = Node::Kind::scalar, .scalar = text, .file = value.file}.path());
       })) {
    days.insert(days.end(), some.begin(), some.end());
  }
  std::ranges::sort(days);
  days.erase(std::unique(days.begin(), days.end()), days.end());
  return days;
}

Sources parse_ways_in(const Node& value) {
  constexpr auto first_route = static_cast<std::size_t>(Source::viewer);
  Sources ways;
  for (const std::size_t route : value.each(
           [](const std::string& text) { return parse_choice(text, std::span{source_names}.subspan(first_route)); })) {
    ways.set(first_route + route);
  }
  return ways;
}

std::vector<std::string> parse_texts(const Node& value) {
  return value.each([](const std::string& text) { return text; });
}

}  // namespace

const std::vector<Key<DesktopSettings>>& desktop_keys() {
  using S = DesktopSettings;
  static const std::vector<Key<S>> keys{
      {"timezone", "", "An IANA zone such as `Europe/Amsterdam`. The default is the host's.",
       [](S& s, const Node& v) { s.calendar.zone = Zone::named(v.text()); }},
      {"calendar.working_hours", "Mon-Fri 07:00-18:30",
       "The working days, and the hours kept ready while there is no usable model.",
       [](S& s, const Node& v) { s.calendar.working_hours = parse_window(v.text()); }},
      {"calendar.holidays", "none", "Dates, ranges (`2027-12-24..2027-12-31`) and `.ics` files, in one list.",
       [](S& s, const Node& v) { s.calendar.holidays = parse_holidays(v); }},
      {"backups", "", "`none`, or the windows in which backups run and desktops are awake. `enforce` needs it.",
       [](S& s, const Node& v) { s.backups = v.each(parse_window); }},
      {"patching", "none", "Windows in which desktops are awake to be patched.",
       [](S& s, const Node& v) { s.patching = v.each(parse_window); }},
      {"always_on", "none", "Other windows in which desktops are awake.",
       [](S& s, const Node& v) { s.always_on = v.each(parse_window); }},
      {"presence.ways_in", "none",
       "Every route by which users connect: `viewer`, `front`, `broker`. When all say nobody, the user is "
       "disconnected.",
       [](S& s, const Node& v) { s.ways_in = parse_ways_in(v); }},
      {"presence.ignore_users", "none", "Service accounts, whose sessions do not count.",
       [](S& s, const Node& v) { s.ignored_users = parse_texts(v); }},
      {"policy.busy.cpu", "25%", "A desktop that uses more than this share of one core stays on.",
       [](S& s, const Node& v) { s.busy.cpu_cores = parse_percent(v.text()); }},
      {"policy.busy.disk", "1MiB/s", "So does one that reads and writes more than this.",
       [](S& s, const Node& v) { s.busy.disk_bytes_per_s = parse_byte_rate(v.text()); }},
      {"policy.busy.network", "100KiB/s",
       "So does one that sends and receives more than this. `none` is for cards without figures.",
       [](S& s, const Node& v) {
         s.busy.network_bytes_per_s = v.items().empty() ? std::nullopt : std::optional{parse_byte_rate(v.text())};
       }},
      {"policy.busy.window", "10m", "The time over which those are averaged.",
       [](S& s, const Node& v) { s.busy.window = within(parse_duration(v.text()), 1s, 24h, "from 1s to 1d"); }},
      {"policy.after_logoff.wait", "10m", "How long a desktop stays on after its user logs off.",
       [](S& s, const Node& v) { s.after_logoff.wait = parse_duration(v.text()); }},
      {"policy.after_logoff.action", "save", "`save`, `shutdown` or `none`.",
       [](S& s, const Node& v) { s.after_logoff.action = parse_enum<StopAction>(v.text(), stop_action_names); }},
      {"policy.after_disconnect.wait", "30m", "How long it stays on after its user disconnects.",
       [](S& s, const Node& v) { s.after_disconnect.wait = parse_duration(v.text()); }},
      {"policy.after_disconnect.action", "save", "`save` or `none`.",
       [](S& s, const Node& v) {
         s.after_disconnect.action = parse_enum<StopAction>(v.text(), stop_action_names);
         if (s.after_disconnect.action == StopAction::shutdown) {
           throw BadInput("a shutdown would lose a disconnected user's open work; use save or none");
         }
       }},
      {"policy.after_wake", "15m",
       "How long it stays on after a wake request or someone else's start, if nobody comes.",
       [](S& s, const Node& v) { s.after_wake = parse_duration(v.text()); }},
      {"policy.longest_asleep", "14d", "It is woken after this long, so that its directory does not drop it.",
       [](S& s, const Node& v) {
         s.longest_asleep = within(parse_duration(v.text()), 1s, Duration::max(), "longer than 0s");
       }},
      {"policy.stops_per_day", "12", "It is not stopped more often than this in 24 hours.",
       [](S& s, const Node& v) { s.stops_per_day = parse_count(v.text(), 1, 1000); }},
      {"policy.start_after_shutdown", "false", "Also start, ahead of a logon, a desktop that its own user shut down.",
       [](S& s, const Node& v) { s.start_after_shutdown = parse_switch(v.text()); }},
      {"policy.save_unchecked_disks", "false",
       "Save desktops whose disks Rouse cannot check before a restore: on block or network disks, or with autostart.",
       [](S& s, const Node& v) { s.save_unchecked_disks = parse_switch(v.text()); }},
      {"policy.before_stop", "none", "A command and its arguments, run before each stop. Any exit but 0 vetoes it.",
       [](S& s, const Node& v) { s.before_stop = parse_texts(v); }},
  };
  return keys;
}

const std::vector<Key<Front>>& front_keys() {
  static const std::vector<Key<Front>> keys{
      {"front.listen", "", "Where users connect to reach this desktop.",
       [](Front& s, const Node& v) { s.listen = parse_address(v.text()); }},
      {"front.target", "", "Where the desktop itself listens.",
       [](Front& s, const Node& v) { s.target = parse_address(v.text()); }},
      {"front.protocol", "",
       "With `rdp`, `spice`, `ssh` or `vnc`, only that protocol's greeting wakes the desktop; with `tcp`, any bytes "
       "do.",
       [](Front& s, const Node& v) { s.protocol = parse_enum<FrontProtocol>(v.text(), front_protocol_names); }},
  };
  return keys;
}

}  // namespace rouse
