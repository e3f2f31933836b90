#include <boost/json/value.hpp>

#include "agent/api/views.hpp"
#include "agent/daemon/desktops/explain.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

using boost::json::array;
using boost::json::object;
using boost::json::value;

value time_or_null(std::optional<Time> time) { return time ? value(format_utc(*time)) : value(); }

object desktop_entry(const Context& context, const Desktop& desktop) {
  const NextStep next = next_step(context, desktop);
  const bool pretends = context.settings.mode == Mode::observe && desktop.settings != nullptr;
  return {{"name", printable(desktop.guest.name)},
          {"id", printable(desktop.guest.id)},
          {"power", name_of(desktop.power(), power_names)},
          {"presence", name_of(desktop.seen.presence, presence_names)},
          {"user", printable(desktop.last_user)},
          {"cause", name_of(desktop.decision.cause, cause_names)},
          {"reason", printable(reason_for(context, desktop))},
          {"next", next.text},
          {"next_at", time_or_null(next.at)},
          {"would_sleep", pretends && desktop.shadow.state.asleep_since.has_value()},
          {"asleep_since", time_or_null(desktop.state.asleep_since)},
          {"held_until", time_or_null(desktop.state.held_until)},
          {"hold_note", printable(desktop.hold_note)},
          {"chance", desktop.outlook.chance},
          {"memory_bytes", desktop.guest.memory_bytes},
          {"on_huge_pages", desktop.guest.on_huge_pages}};
}

array sources_of(const Desktop& desktop, Now now) {
  array sources;
  for (std::size_t index = 0; index < source_names.size(); ++index) {
    const auto source = static_cast<Source>(index);
    const auto& last = desktop.sightings.last(source);
    if (!last) continue;
    sources.push_back(object{{"source", source_names.at(index)},
                             {"presence", name_of(last->presence, presence_names)},
                             {"users", array(last->users.begin(), last->users.end())},
                             {"at", format_utc(now.time - std::chrono::floor<Duration>(now.uptime - last->at))},
                             {"expired", last->expires && *last->expires <= now.uptime},
                             {"proven", desktop.sightings.proven.test(index)},
                             {"trouble", source == Source::agent ? printable(desktop.agent_trouble) : ""}});
  }
  return sources;
}

array in_last_day(const std::vector<Interval>& intervals, Time now) {
  array listed;
  for (auto one = std::ranges::upper_bound(intervals, now - 24h, {}, &Interval::to); one != intervals.end(); ++one) {
    listed.push_back(object{{"from", format_utc(one->from)}, {"to", format_utc(one->to)}});
  }
  return listed;
}

}  // namespace

object desktops_view(const Core& core) {
  array desktops;
  for (const DesktopPtr& desktop : core.context().desktops) {
    if (desktop->is_managed()) desktops.push_back(desktop_entry(core.context(), *desktop));
  }
  object view;
  view["desktops"] = std::move(desktops);
  return view;
}

object desktop_view(const Core& core, const Desktop& desktop) {
  const Now now = core.context().now();
  object view = desktop_entry(core.context(), desktop);
  view["activity"] = name_of(desktop.seen.activity, activity_names);
  view["sources"] = sources_of(desktop, now);
  view["sessions"] = desktop.place ? in_last_day(core.recorder().history_of(desktop).sessions, now.time) : array{};
  view["asleep"] = in_last_day(desktop.naps, now.time);
  view["forecast"] =
      desktop.place ? core.learner().planner().chances(core.recorder().pool(now.time), *desktop.place) : array{};
  return view;
}

}  // namespace rouse
