#include "collectors/importers/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::string_view user_columns =
    "user username account accountname loginname userprincipalname upn userid employee person";
constexpr std::string_view desktop_columns =
    "desktop desktopname vm vmname machine machinename computer computername workstation pc desktopid host hostname";

std::vector<LogFormat> make_formats() {
  using enum ColumnRole;
  return {
      {.name = "Guacamole history",
       .signature = "username starttime duration connectionname",
       .columns = {{user, "username"}, {desktop, "connectionname"}, {logon, "starttime"}, {duration, "duration"}},
       .ends_are_disconnects = true},
      {.name = "Guacamole database",
       .signature = "username connectionname startdate enddate",
       .columns = {{user, "username"}, {desktop, "connectionname"}, {logon, "startdate"}, {disconnect, "enddate"}}},
      {.name = "Azure Virtual Desktop",
       .signature = "timegenerated state correlationid",
       .columns = {{user, "username"},
                   {desktop, "sessionhostname"},
                   {time, "timegenerated"},
                   {event, "state"},
                   {session, "correlationid"}},
       .events = {"connected", "", "completed", ""},
       .in_utc = true,
       .machine_names = true},
      {.name = "Citrix connections",
       .signature = "establishmentdate",
       .columns = {{user, "sessionuserusername userusername username"},
                   {desktop, "sessionmachinename sessionmachinednsname machinename"},
                   {logon, "establishmentdate"},
                   {disconnect, "disconnectdate"},
                   {logoff, "sessionenddate"},
                   {session, "sessionkey"}},
       .in_utc = true,
       .machine_names = true,
       .rows = LogFormat::Rows::parts},
      {.name = "Citrix sessions with connections",
       .signature = "connectionsestablishmentdate",
       .columns = {{user, "userusername"},
                   {desktop, "machinename machinednsname"},
                   {logon, "connectionsestablishmentdate"},
                   {disconnect, "connectionsdisconnectdate"},
                   {logoff, "enddate"}},
       .in_utc = true,
       .machine_names = true},
      {.name = "Citrix sessions",
       .signature = "startdate userusername",
       .columns = {{user, "userusername"},
                   {desktop, "machinename machinednsname"},
                   {logon, "startdate"},
                   {logoff, "enddate"},
                   {session, "sessionkey"}},
       .in_utc = true,
       .machine_names = true,
       .rows = LogFormat::Rows::wholes},
      {.name = "Horizon events",
       .signature = "eventtype userdisplayname",
       .columns = {{user, "userdisplayname"}, {desktop, "machinename"}, {time, "time"}, {event, "eventtype"}},
       .events = {"agentconnected", "agentreconnected", "agentdisconnected", "agentended"},
       .machine_names = true},
      {.name = "Windows events",
       .signature = "timecreated",
       .columns = {{user, "user username"},  // an event's UserId is the service that logged it
                   {desktop, desktop_columns},
                   {time, "timecreated"},
                   {event, "eventid id"},
                   {session, "sessionid"}},
       .events = {"21", "25", "24", "23"},
       .machine_names = true},
      {.name = "login records",
       .signature = "utuser",
       .columns = {{user, "utuser"}, {logon, "login"}, {logoff, "logout"}, {duration, "length"}, {ended_by, "fate"}}},
      {.name = "session table",
       .columns = {{user, user_columns},
                   {desktop, desktop_columns},
                   {logon,
                    "logon logontime logonat loggedon login logintime loginat loggedin signin start starttime started "
                    "startedat sessionstart begin connect connecttime connected connectedat from logondate logindate "
                    "startdate"},
                   {logoff,
                    "logoff logofftime logoffat loggedoff logout logouttime logoutat loggedout signout end endtime "
                    "ended endedat sessionend stop stoptime finish to until logoffdate logoutdate enddate"},
                   {disconnect, "disconnect disconnecttime disconnected disconnectedat"},
                   {duration,
                    "duration durationseconds durations durationsec seconds durationminutes durationmin minutes "
                    "durationhours hours durationms"},
                   {ended_by, "endedby endreason endtype end reason state status"},
                   {date, "logondate logindate startdate date day"},
                   {logoff_date, "logoffdate logoutdate enddate"}}},
      {.name = "event table",
       .columns = {{user, user_columns},
                   {desktop, desktop_columns},
                   {time, "time timestamp datetime eventtime when at ts date"},
                   {event, "event eventtype eventname action activity type state status eventid"},
                   {session, "session sessionid"},
                   {date, "date day"}},
       .events = {"logon login loggedon loggedin signin signedin start started connect connected 21",
                  "reconnect reconnected 25", "disconnect disconnected 24",
                  "logoff logout loggedoff loggedout signout signedout end ended stop stopped 23"}},
  };
}

const std::vector<LogFormat>& log_formats() {
  static const std::vector<LogFormat> formats = make_formats();
  return formats;
}

const LogFormat& plain_sessions() { return log_formats().end()[-2]; }

std::string_view take_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(words.size(), word.size() + 1));
  return word;
}

std::vector<std::string> keys_of(const std::vector<std::string>& header) {
  std::vector<std::string> keys;
  keys.reserve(header.size());
  for (const std::string& name : header) keys.push_back(column_key(with_plain_characters(name)));
  return keys;
}

std::optional<std::size_t> first_named(const std::vector<std::string>& keys, std::string_view names) {
  while (!names.empty()) {
    const std::string name{take_word(names)};
    for (const std::string& spelling : {name, name + "utc"}) {
      if (const auto found = std::ranges::find(keys, spelling); found != keys.end()) return found - keys.begin();
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> chosen_column(const std::vector<std::string>& header, const std::string& name) {
  const auto found = std::ranges::find(header, folded(name), folded);
  if (found != header.end()) return found - header.begin();
  return TextTable{.columns = header}.find(name);
}

// A column serves one role: the one it was chosen for, or else the first that knows its name.
Layout fit(const LogFormat& format, const std::vector<std::string>& header, std::vector<std::string> keys,
           const ChosenColumns& chosen) {
  Layout layout{&format};
  const auto assign = [&](ColumnRole role, std::optional<std::size_t> column) {
    layout.columns.at(static_cast<std::size_t>(role)) = column;
    if (column) keys[*column].clear();
  };
  for (const auto& [role, name] : chosen) assign(role, chosen_column(header, name));
  for (const auto& [role, names] : format.columns) {
    if (!chosen.contains(role)) assign(role, first_named(keys, names));
  }
  return layout;
}

bool is_complete(const Layout& layout) {
  using enum ColumnRole;
  const bool says_whose =
      layout[user] || layout[desktop] || (layout.format->rows == LogFormat::Rows::parts && layout[session]);
  if (layout.format->columns.contains(event)) return says_whose && layout[time] && layout[event];
  return says_whose && !layout[event] && layout[logon] && (layout[logoff] || layout[disconnect] || layout[duration]);
}

std::string listed_columns(const TextTable& table) {
  constexpr std::size_t most_listed = 12;
  std::vector<std::string> names;
  for (const std::string& name : table.columns) {
    if (names.size() < most_listed) names.push_back(excerpt(name));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), table.columns.size() > most_listed ? ", ..." : "");
}

BadInput unrecognised(const TextTable& table, const ChosenColumns& chosen) {
  const Layout events = fit(log_formats().back(), table.columns, keys_of(table.columns), chosen);
  const Layout sessions = fit(plain_sessions(), table.columns, keys_of(table.columns), chosen);
  const bool like_events = !sessions[ColumnRole::logon] && (events[ColumnRole::time] || events[ColumnRole::event]);
  const Layout& nearest = like_events ? events : sessions;
  std::vector<std::string> missing;
  for (const ColumnRole role : {ColumnRole::user, like_events ? ColumnRole::time : ColumnRole::logon,
                                like_events ? ColumnRole::event : ColumnRole::logoff}) {
    if (!nearest[role]) missing.emplace_back(name_of(role, column_role_names));
  }
  return BadInput{fmt::format("{}: no column for {} among {}; name {} with --columns {}=NAME", table.file,
                              fmt::join(missing, " or "), listed_columns(table), missing.size() > 1 ? "them" : "it",
                              fmt::join(missing, "=NAME,"))};
}

}  // namespace

bool has_word(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (take_word(words) == word) return true;
  }
  return false;
}

std::optional<LogEventKind> LogFormat::event_named(std::string_view word) const {
  const std::string key = column_key(with_plain_characters(word));
  for (std::size_t kind = 0; kind < events.size(); ++kind) {
    if (has_word(events.at(kind), key)) return static_cast<LogEventKind>(kind);
  }
  return std::nullopt;
}

std::optional<Layout> recognise(const std::vector<std::string>& header, const ChosenColumns& chosen) {
  const std::vector<std::string> keys = keys_of(header);
  for (const LogFormat& format : log_formats()) {
    bool signed_so = true;
    for (std::string_view rest = format.signature; signed_so && !rest.empty();) {
      signed_so = first_named(keys, take_word(rest)).has_value();
    }
    if (!signed_so) continue;
    if (const Layout layout = fit(format, header, keys, chosen); is_complete(layout)) return layout;
  }
  return std::nullopt;
}

Layout layout_of(const TextTable& table, const ChosenColumns& chosen) {
  for (const auto& [role, name] : chosen) {
    if (chosen_column(table.columns, name)) continue;
    throw BadInput(
        fmt::format("{}: --columns names {}, which is not among {}", table.file, excerpt(name), listed_columns(table)));
  }
  const auto layout = recognise(table.columns, chosen);
  if (!layout) throw unrecognised(table, chosen);
  const std::vector<std::string> keys = keys_of(table.columns);
  for (const auto& [role, names] : layout->format->columns) {
    const auto column = (*layout)[role];
    if (!column || chosen.contains(role) || std::ranges::count(keys, keys[*column]) == 1) continue;
    throw BadInput(fmt::format("{}: two columns are called {}; rename one, or choose with --columns {}=NAME",
                               table.file, excerpt(table.columns[*column]), name_of(role, column_role_names)));
  }
  return *layout;
}

std::optional<std::size_t> plain_column(const std::vector<std::string>& header, ColumnRole role) {
  return first_named(keys_of(header), plain_sessions().columns.at(role));
}

}  // namespace rouse
