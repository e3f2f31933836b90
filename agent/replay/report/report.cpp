#include "agent/replay/report/report.hpp"

#include <fmt/format.h>

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"
#include "agent/replay/report/markup.hpp"
#include "agent/replay/report/sections.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

std::string_view report_asset(std::string_view name) {
  static const std::map<std::string_view, std::string_view> assets{
#include "report_assets.inc"
  };
  return assets.at(name);
}

std::string headline_tile(std::string_view label, std::string_view value, std::string_view remark) {
  return fmt::format("<div><dt>{}</dt><dd><b>{}</b>{}</dd></div>\n", label, value, remark);
}

std::string money_tile(const Report& report, double hours) {
  const Settings& settings = report.replay.settings();
  const std::string currency = settings.currency.empty() ? "" : " " + html_text(settings.currency);
  const double price = settings.price_per_hour.value_or(0.1);
  const double saved = hours * price;
  const std::string amount = fmt::format("{}<small>{}</small>", grouped_number(saved, saved < 100 ? 2 : 0), currency);
  if (!settings.price_per_hour) {
    return headline_tile("Money saved", amount, "for each 0.10 that a desktop-hour costs you; no price was given");
  }
  const double a_year = saved * in_hours(std::chrono::years{1}) / in_hours(report.replay.period().length());
  return headline_tile("Money saved", amount,
                       fmt::format("at {:g}{} a desktop-hour; {}{} a year at this pace", price, currency,
                                   grouped_number(a_year), currency));
}

std::string headline_tiles(const Report& report) {
  const Figures& total = report.result.total;
  const double hours = in_hours(total.idle - total.idle_on);
  const std::string aim = report.ready_asked ? fmt::format("; the aim was {:.4g}%", 100 * *report.ready_asked) : "";
  return headline_tile("Hours saved", grouped_number(hours),
                       fmt::format("of {} desktop-hours with all left on", grouped_number(in_hours(total.watched)))) +
         money_tile(report, hours) +
         headline_tile("Ready rate", total.logons > 0 ? percent_text(total.ready_rate()) : "–",
                       fmt::format("{} of {} had to wait{}", grouped_number(total.cold_logons),
                                   number_of(total.logons, "logon"), aim)) +
         headline_tile("Idle time left on", percent_text(total.waste()),
                       fmt::format("{} of {} idle hours: the waste", grouped_number(in_hours(total.idle_on)),
                                   grouped_number(in_hours(total.idle))));
}

std::string headline(const Report& report) {
  const Figures& total = report.result.total;
  const bool is_rouse = report.policy == name_of(report.sweeps.at(0).forecaster, forecaster_names);
  return fmt::format("{} would have cut running time by {:.0f}%",
                     is_rouse ? "Rouse" : fmt::format("The {} policy", html_text(report.policy)),
                     100 * in_hours(total.idle - total.idle_on) / in_hours(total.watched));
}

std::string short_log_caution(const Report& report) {
  constexpr int enough_logons = 100;
  const Duration history = report.replay.period().from - report.log.span.from;
  if (history >= std::chrono::days{13} && report.result.total.logons >= enough_logons) return "";
  return fmt::format(
      "<p class=\"caution\">Take these figures as a rough guide: they rest on fewer than {} logons, or on less than "
      "two weeks of earlier history.</p>",
      enough_logons);
}

std::string method_notes(const Report& report) {
  const SessionLog& log = report.log;
  std::vector<std::string> notes{
      fmt::format("The log has {} ({}). Those before the replay served as history for the {} policy.",
                  number_of(log.sessions.size(), "session"), days_of({log.span.from, log.span.to + 1s}, log.zone),
                  report.policy),
      "Savings are counted against leaving every desktop on all the time. They become money where a sleeping desktop "
      "is not paid for, or makes room for another."};
  notes.insert(notes.end(), report.assumptions.begin(), report.assumptions.end());
  for (const Interval hole : log.summary.holes) {
    if (hole.to <= report.replay.period().from || hole.from >= report.replay.period().to) continue;
    notes.push_back(fmt::format("The log shows nobody from {}. If it is incomplete there, the savings are overstated.",
                                days_of(hole, log.zone)));
  }
  for (const auto& note : log.summary.notes) {
    if (note.kind != LogSummary::Note::Kind::left_out) continue;
    notes.push_back(fmt::format("Left out of the log: {}; each {}.", number_of(note.count, "row"), note.reason));
  }
  std::string items;
  for (const std::string& note : notes) items += fmt::format("<li>{}</li>\n", html_text(note));
  return items;
}

}  // namespace

Price parse_price(const std::string& text) {
  const auto first = std::min(text.find_first_of("0123456789.-"), text.size());
  const auto end = std::min(text.find_first_not_of("0123456789.,-", first), text.size());
  std::string number = text.substr(first, end - first);
  // Before three digits a comma may mark thousands, so only 0,125 passes with one.
  if (const auto comma = number.find(',');
      comma != std::string::npos && (number.size() != comma + 4 || number[0] == '0')) {
    number[comma] = '.';
  }
  return {within(parse_number(number), 0, 1e6, "from 0 to 1000000"),
          std::string{trimmed(text.substr(0, first) + text.substr(end))}};
}

std::vector<Sweep> report_sweeps(Replay& replay, const ReplayPolicy& policy,
                                 const std::function<void(const std::string&)>& on_policy) {
  const Forecaster chosen = policy.forecaster.value_or(replay.settings().common.forecast.forecaster);
  const Forecaster model = uses_model(chosen) ? chosen : Forecaster::blend;
  on_policy(name_of(model, forecaster_names));
  std::vector<Sweep> sweeps{sweep_ready(replay, model)};
  for (const Forecaster rule : peer_rules) {
    on_policy(name_of(rule, forecaster_names));
    sweeps.push_back(tune_peer(replay, rule));
  }
  return sweeps;
}

std::string report_html(const Report& report) {
  const Zone& zone = report.log.zone;
  const Interval period = report.replay.period();
  using fmt::arg;
  return fmt::format(
      fmt::runtime(report_asset("report.html")), arg("style", report_asset("report.css")),
      arg("headline", headline(report)), arg("desktops", number_of(report.result.total.desktops, "desktop")),
      arg("days", days_of(period, zone)),
      arg("zone", zone.name().starts_with('/') ? "local time" : html_text(zone.name())),
      arg("tiles", headline_tiles(report)), arg("caution", short_log_caution(report)),
      arg("chart", trade_off_chart(report)), arg("ready_rate", percent_text(report.result.total.ready_rate())),
      arg("policies", trade_off_table(report)), arg("heat_map", logon_heat_map(report)),
      arg("worst_served", worst_served_users(report)), arg("week", days_of(shown_week(period, zone), zone)),
      arg("timelines", week_timelines(report)), arg("notes", method_notes(report)));
}

}  // namespace rouse
