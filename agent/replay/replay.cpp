#include "agent/replay/replay.hpp"

#include <fmt/format.h>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "agent/replay/desktop_run.hpp"
#include "collectors/importers/csv_table.hpp"
#include "models/logon/hazard/step.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

void add_session(LoggedDesktop& desktop, const Session& session) {
  desktop.logons.push_back(session.logon);
  append_joined(desktop.sessions, {session.logon, session.logoff});
  desktop.ends.resize(desktop.sessions.size());
  // A user whose end was lost may outstay the others.
  if (desktop.sessions.back().to == session.logoff || session.end == SessionEnd::open)
    desktop.ends.back() = session.end;
}

DesktopSettings under_policy(DesktopSettings settings, const ReplayPolicy& policy) {
  ForecastSettings& forecast = settings.forecast;
  forecast = policy.rule.value_or(forecast);
  forecast.forecaster = policy.oracle ? Forecaster::always_on : policy.forecaster.value_or(forecast.forecaster);
  forecast.ready = policy.ready.value_or(forecast.ready);
  if (policy.ready) forecast.cost_ratio.reset();
  settings.calendar.working_hours = policy.working_hours.value_or(settings.calendar.working_hours);
  return settings;
}

}  // namespace

Interval LoggedDesktop::time_after(std::size_t session, Interval period) const {
  const Time from = std::max(sessions[session].to, period.from);
  const Time back = session + 1 < sessions.size() ? sessions[session + 1].from : Time::max();
  return {from, std::max(from, std::min(back, period.to))};
}

std::vector<const ReplayedDesktop*> ReplayResult::worst_served(std::size_t count, int least_logons) const {
  std::vector<const ReplayedDesktop*> worst;
  for (const ReplayedDesktop& desktop : desktops) {
    if (desktop.figures.cold_logons > 0 && desktop.figures.logons >= least_logons) worst.push_back(&desktop);
  }
  std::ranges::stable_sort(worst, {}, [](const ReplayedDesktop* desktop) { return desktop->figures.ready_rate(); });
  worst.resize(std::min(count, worst.size()));
  return worst;
}

Interval replay_period(const SessionLog& log, std::optional<Day> from, std::optional<Day> to) {
  using std::chrono::days;
  const Day first = day_of(log.zone.local(log.span.from));
  const Day last = day_of(log.zone.local(std::ranges::max(log.sessions, {}, &Session::logon).logon));
  const Day end = to.value_or(last > from.value_or(first + days{1}) ? last : last + days{1});
  const Day start = from.value_or(end - std::clamp<days>((end - first) / 2, days{1}, days{28}));
  if (start > day_of(log.zone.local(log.span.to)) + days{1} || end <= first || (!to && start > last)) {
    throw BadInput(fmt::format("the log runs from {} to {}, so it has nothing to replay on those days",
                               format_day(first), format_day(last)));
  }
  if (end <= start) throw BadInput("--to must be a later day than --from; it is the first day that is left out");
  if (end - start > days{5 * 366}) throw BadInput("a replay covers at most five years; give --from and --to");
  return {log.zone.at(start), log.zone.at(end)};
}

Replay::Replay(const SessionLog& log, Settings settings, Interval period, Duration boot)
    : settings_(std::move(settings)), period_(period), boot_(boot) {
  settings_.mode = Mode::enforce;
  settings_.pacing.enabled = false;
  for (const Session& session : log.sessions) {
    if (desktops_.empty() || desktops_.back().name != session.desktop) {
      const DesktopSettings* selected = settings_.select(session.desktop);
      LoggedDesktop& desktop = desktops_.emplace_back(
          LoggedDesktop{.name = session.desktop, .settings = selected != nullptr ? *selected : settings_.common});
      if (const auto covered = log.covered.find(session.desktop); covered != log.covered.end()) {
        desktop.observed = covered->second;
      }
      Zone& zone = desktop.settings.calendar.zone;
      if (zone == settings_.common.calendar.zone) zone = log.zone;
    }
    add_session(desktops_.back(), session);
  }
  settings_.common.calendar.zone = log.zone;
}

std::vector<Figures> Replay::totals_of(const std::vector<ReplayPolicy>& policies) {
  std::vector<Figures> totals(policies.size());
  for_each_index(
      policies.size(), [&](std::size_t index) { totals[index] = run(policies[index], {}, {}).total; }, on_progress);
  return totals;
}

ReplayResult Replay::run(const ReplayPolicy& policy, const ShareDone& progress, const ShareDone& training) {
  std::vector<DesktopSettings> settings;
  std::vector<const DesktopSettings*> selected;
  settings.reserve(desktops_.size());
  selected.reserve(desktops_.size());
  for (const LoggedDesktop& desktop : desktops_) {
    selected.push_back(&settings.emplace_back(under_policy(desktop.settings, policy)));
  }
  Planner planner;
  History history(desktops_.size());
  const RunContext context{settings_, planner, history, selected, boot_, policy.oracle};
  std::deque<DesktopRun> runs;
  for (std::size_t index = 0; index < desktops_.size(); ++index) {
    runs.emplace_back(context, index, desktops_[index], period_.from);
    planner.saw_start(desktops_[index].name, boot_);
  }

  Pool pool{settings_, history, selected, period_.from};
  while (pool.now < period_.to) {
    if (progress) progress(in_seconds(pool.now - period_.from) / in_seconds(period_.length()));
    if (const auto job = planner.training_job(pool, false)) {
      const std::lock_guard lock{models_mutex_};
      std::string& models = models_[std::hash<std::string>{}(*job)];
      if (models.empty()) models = train_logons(*job, training);
      planner.adopt(models);
    }
    planner.plan(pool);
    const Interval step{pool.now, std::min(step_of(pool.now) + step_length, period_.to)};
    for (DesktopRun& run : runs) run.run(step);
    pool.now = step.to;
    for (DesktopRun& run : runs) run.observe_until(pool.now);
  }

  ReplayResult result{.forecast = policy.oracle ? "Each logon is known in advance."
                                                : std::string{planner.status(pool).at("summary").as_string()}};
  for (std::size_t index = 0; index < desktops_.size(); ++index) {
    const LoggedDesktop& log = desktops_[index];
    std::vector<TimeOff> timeline = runs[index].finish(period_.to);
    const Figures figures = figures_of(log.logons, log.sessions, timeline, period_, boot_);
    result.total += figures;
    result.desktops.push_back({log.name, figures, std::move(timeline)});
  }
  return result;
}

std::string timeline_csv(const ReplayResult& result, const Zone& zone) {
  std::string text = "desktop,off,on,cause\n";
  for (const ReplayedDesktop& desktop : result.desktops) {
    const std::string name = csv_cell(desktop.name);
    for (const TimeOff& time : desktop.timeline) {
      text += fmt::format("{},{},{},{}\n", name, zone.format_iso(time.off), zone.format_iso(time.on),
                          name_of(time.cause, on_cause_names));
    }
  }
  return text;
}

}  // namespace rouse
