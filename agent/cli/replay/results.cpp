#include "agent/cli/replay/results.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "agent/cli/log_options.hpp"
#include "agent/cli/terminal.hpp"
#include "agent/replay/report/report.hpp"
#include "models/logon/hazard/step.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t worst_shown = 5;

std::string as_percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string policy_name(const Replay& replay, const ReplayPolicy& policy) {
  if (policy.oracle) return "oracle";
  return name_of(policy.forecaster.value_or(replay.settings().common.forecast.forecaster), forecaster_names);
}

// Absent for a policy that has no ready rate to aim at.
std::optional<double> ready_asked(const Replay& replay, const ReplayPolicy& policy) {
  const ForecastSettings& usual = replay.settings().common.forecast;
  if (policy.oracle || !uses_model(policy.forecaster.value_or(usual.forecaster))) return std::nullopt;
  return policy.ready || usual.cost_ratio ? policy.ready : usual.ready;
}

// Idle time of which the log says nothing, summed over the desktops.
struct UnloggedTime {
  Duration after_lost_ends{};
  Duration uncovered{};  // the rest, before the whole log ends
};

UnloggedTime unlogged_time(const SessionLog& log, const Replay& replay) {
  const Interval logged{replay.period().from, std::min(replay.period().to, log.span.to)};
  UnloggedTime unlogged;
  for (const LoggedDesktop& desktop : replay.desktops()) {
    for (std::size_t index = 0; index < desktop.sessions.size(); ++index) {
      if (desktop.ends[index] == SessionEnd::open) {
        unlogged.after_lost_ends += desktop.time_after(index, replay.period()).length();
      } else if (const Interval away = desktop.time_after(index, logged); away.from < away.to) {
        unlogged.uncovered += away.length() - time_covered(desktop.observed, away);
      }
    }
  }
  return unlogged;
}

std::vector<std::string> assumptions(const SessionLog& log, const Replay& replay) {
  std::vector<std::string> lines{
      fmt::format("Desktops are taken to be never busy and ready {} after a start, and starts are not paced.",
                  format_duration(replay.boot()))};
  const auto unseen = std::ranges::count_if(
      replay.desktops(), [&](const LoggedDesktop& desktop) { return desktop.logons.front() >= replay.period().from; });
  if (unseen > 0) {
    lines.push_back(fmt::format("Desktops with no earlier session ({} of {}) stay on until their first.", unseen,
                                replay.desktops().size()));
  }
  const UnloggedTime unlogged = unlogged_time(log, replay);
  if (unlogged.after_lost_ends > 1h) {
    lines.push_back(
        fmt::format("Desktops stay on for the {:.0f} idle hours that follow sessions with no end in the log.",
                    in_hours(unlogged.after_lost_ends)));
  }
  if (unlogged.uncovered > 1h) {
    lines.push_back(
        fmt::format("The log does not cover {:.0f} of the idle hours, where a desktop's file ends early or "
                    "all are silent for over a week. They count as absence, so savings may be overstated.",
                    in_hours(unlogged.uncovered)));
  }
  if (replay.period().to - log.span.to > 24h) {
    lines.push_back(fmt::format("The log ends on {}, and the time after that counts as idle.",
                                format_day(day_of(log.zone.local(log.span.to)))));
  }
  return lines;
}

void print_worst_served(const ReplayResult& result) {
  Table rows{{"Worst served", "Logons", "Cold", "Ready rate"}};
  for (const ReplayedDesktop* desktop : result.worst_served(worst_shown)) {
    const Figures& figures = desktop->figures;
    rows.push_back({desktop->name, std::to_string(figures.logons), std::to_string(figures.cold_logons),
                    as_percent(figures.ready_rate())});
  }
  if (rows.size() == 1) return;
  fmt::print("\n");
  print_table(rows);
}

void print_comparison(const Comparison& comparison) {
  Table rows{{"Policy", "Ready rate", "Left on", "Stops a day",
              fmt::format("Left on at {:.4g}%", 100 * comparison.ready_rate), "Setting"}};
  for (const ComparedPolicy& policy : comparison.policies) {
    rows.push_back({policy.name, as_percent(policy.figures.ready_rate()), as_percent(policy.figures.waste()),
                    fmt::format("{:.2f}", policy.figures.stops_per_desktop_day()),
                    policy.waste_at_ready ? as_percent(*policy.waste_at_ready) : "-", policy.setting});
  }
  fmt::print("\n");
  print_table(rows);
  fmt::print("\nThe four rules are tuned in hindsight, on the days replayed. The models learn only from the past.\n");
}

boost::json::object figures_json(const Figures& figures) {
  return {{"logons", figures.logons},
          {"cold_logons", figures.cold_logons},
          {"ready_rate", figures.ready_rate()},
          {"idle_hours", in_hours(figures.idle)},
          {"idle_hours_on", in_hours(figures.idle_on)},
          {"idle_time_left_on", figures.waste()},
          {"power_offs", figures.power_offs},
          {"stops_per_desktop_day", figures.stops_per_desktop_day()}};
}

boost::json::object desktop_json(const ReplayedDesktop& desktop) {
  boost::json::object json = figures_json(desktop.figures);
  json["name"] = desktop.name;
  return json;
}

boost::json::array comparison_json(const Comparison& comparison) {
  boost::json::array policies;
  for (const ComparedPolicy& policy : comparison.policies) {
    boost::json::object json = figures_json(policy.figures);
    json["policy"] = policy.name;
    json["setting"] = policy.setting;
    if (policy.waste_at_ready) json["idle_time_left_on_at_ready"] = *policy.waste_at_ready;
    policies.push_back(std::move(json));
  }
  return policies;
}

}  // namespace

void print_replay(const SessionLog& log, const Replay& replay, const ReplayOutcome& outcome) {
  const Figures& total = outcome.result.total;
  const auto asked = ready_asked(replay, outcome.policy);
  fmt::print("{}\n", describe_log(log));
  fmt::print("Replayed {} on {} desktop{}, from {} up to {} ({}).\n", policy_name(replay, outcome.policy),
             total.desktops, total.desktops == 1 ? "" : "s", format_day(day_of(log.zone.local(replay.period().from))),
             format_day(day_of(log.zone.local(replay.period().to))), log.zone.name());
  for (const std::string& line : assumptions(log, replay)) fmt::print("{}\n", line);
  fmt::print("\nReady rate         {:>6}  {} of {} logons were cold{}\n", as_percent(total.ready_rate()),
             total.cold_logons, total.logons, asked ? fmt::format("; {:.4g}% was asked for", 100 * *asked) : "");
  fmt::print("Idle time left on  {:>6}  {:.0f} of {:.0f} idle hours\n", as_percent(total.waste()),
             in_hours(total.idle_on), in_hours(total.idle));
  fmt::print("Stops              {:>6}  {:.2f} a desktop-day\n", total.power_offs, total.stops_per_desktop_day());
  fmt::print("\nForecast at the end: {}\n", outcome.result.forecast);
  print_worst_served(outcome.result);
  if (outcome.comparison) print_comparison(*outcome.comparison);
}

boost::json::object replay_json(const SessionLog& log, const Replay& replay, const ReplayOutcome& outcome) {
  boost::json::object json = figures_json(outcome.result.total);
  json["desktops"] = outcome.result.total.desktops;
  json["policy"] = policy_name(replay, outcome.policy);
  if (const auto asked = ready_asked(replay, outcome.policy)) json["ready_asked"] = *asked;
  json["from"] = log.zone.format_iso(replay.period().from);
  json["to"] = log.zone.format_iso(replay.period().to);
  json["timezone"] = log.zone.name();
  json["boot_seconds"] = replay.boot().count();
  json["assumptions"] = boost::json::value_from(assumptions(log, replay));
  json["forecast"] = outcome.result.forecast;
  boost::json::array worst;
  for (const ReplayedDesktop* desktop : outcome.result.worst_served(worst_shown))
    worst.push_back(desktop_json(*desktop));
  json["worst_served"] = std::move(worst);
  boost::json::array each;
  for (const ReplayedDesktop& desktop : outcome.result.desktops) each.push_back(desktop_json(desktop));
  json["by_desktop"] = std::move(each);
  if (outcome.comparison) json["comparison"] = comparison_json(*outcome.comparison);
  return json;
}

std::string replay_page(const SessionLog& log, const Replay& replay, const ReplayOutcome& outcome) {
  return report_html({log, replay, outcome.result, policy_name(replay, outcome.policy),
                      ready_asked(replay, outcome.policy), assumptions(log, replay), outcome.sweeps});
}

}  // namespace rouse
