#include <fmt/core.h>

#include <algorithm>

#include "agent/replay/report/markup.hpp"
#include "agent/replay/report/sections.hpp"

namespace rouse {
namespace {

// Strips are drawn in minutes from the start of the week.
std::int64_t minute_in(Interval week, Time time) { return (std::clamp(time, week.from, week.to) - week.from) / 1min; }

std::string strip_block(Interval week, Interval time) {
  if (time.to < week.from || time.from >= week.to) return "";
  const std::int64_t from = minute_in(week, time.from);
  return fmt::format("M{0} 0H{1}V1H{0}z", from, std::max(minute_in(week, time.to), from + 1));
}

std::string desktop_strip(const Report& report, const LoggedDesktop& logged, const ReplayedDesktop& replayed,
                          Interval week) {
  std::string asleep;
  std::string in_use;
  std::string waits;
  for (const TimeOff& off : replayed.timeline) asleep += strip_block(week, {off.off, off.on});
  for (const Interval session : logged.sessions) in_use += strip_block(week, session);
  for (const Time& logon : logged.logons) {
    if (week.contains(logon) &&
        figures_of({&logon, 1}, {}, replayed.timeline, report.replay.period(), report.replay.boot()).cold_logons > 0) {
      waits += fmt::format("M{} .5h0", minute_in(week, logon));
    }
  }
  return fmt::format(R"(<div class="strip"><bdi>{0}</bdi><svg viewBox="0 0 {1} 1" preserveAspectRatio="none">)"
                     R"(<path class="asleep" d="{2}"/><path class="used" d="{3}"/><use href="#midnights"/>)"
                     R"(<path class="halo" d="{4}"/><path class="wait" d="{4}"/></svg></div>)"
                     "\n",
                     html_text(replayed.name), minute_in(week, week.to), asleep, in_use, waits);
}

// The names of the days, and the lines between them that each strip draws.
std::string strip_heading(Interval week, const Zone& zone) {
  std::string labels;
  std::string midnights;
  for (Day day = day_of(zone.local(week.from)); zone.at(day) < week.to; day += std::chrono::days{1}) {
    const Time midnight = zone.at(day);
    labels += cctz::format("<span>%a<span> %-d</span></span>", midnight, zone.rules());
    if (midnight > week.from) midnights += fmt::format("M{} 0v1", minute_in(week, midnight));
  }
  return fmt::format(
      R"(<div class="strip days"><svg><defs><path id="midnights" d="{}"/></defs></svg><div>{}</div></div>)", midnights,
      labels);
}

}  // namespace

Interval shown_week(Interval period, const Zone& zone) {
  constexpr std::chrono::days week{7};
  const Day end = day_of(zone.local(period.to));
  const Day monday = end - std::chrono::days{weekday_of(end)};
  if (zone.at(monday - week) >= period.from) return {zone.at(monday - week), zone.at(monday)};
  return {std::max(period.from, zone.at(end - week)), period.to};
}

std::string week_timelines(const Report& report) {
  constexpr std::size_t most_unfolded = 30;
  const Interval week = shown_week(report.replay.period(), report.log.zone);
  const auto& desktops = report.result.desktops;
  std::string html = strip_heading(week, report.log.zone);
  for (std::size_t index = 0; index < desktops.size(); ++index) {
    if (index == most_unfolded) {
      html += fmt::format("<details><summary>{}</summary>", number_of(desktops.size() - index, "more desktop"));
    }
    html += desktop_strip(report, report.replay.desktops()[index], desktops[index], week);
  }
  return desktops.size() > most_unfolded ? html + "</details>" : html;
}

}  // namespace rouse
