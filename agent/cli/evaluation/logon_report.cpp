#include "agent/cli/evaluation/logon_report.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "agent/cli/terminal.hpp"

namespace rouse {
namespace {

std::optional<double> rank_in(const Ranking& ranking, std::size_t method) {
  return ranking.mean_ranks.empty() ? std::nullopt : std::optional{ranking.mean_ranks[method]};
}

std::string figure_text(std::optional<double> figure, int decimals) {
  return figure ? fmt::format("{:.{}f}", *figure, decimals) : "-";
}

void print_slot_table(const LogonComparison& comparison, std::span<const MethodFigures> figures, const char* heading) {
  const Ranking by_csag = rank_by_week(figures, &SlotFigures::csag);
  const Ranking by_auc = rank_by_week(figures, &SlotFigures::auc);
  fmt::print("\n{}: {}, of which {} in use\n", heading, figures[0].whole.slots, figures[0].whole.in_use);
  Table table{{"method", "CSAG", "CSAG rank", "AUC", "AUC rank", "missed"}};
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const SlotFigures& whole = figures[i].whole;
    table.push_back({comparison.methods[i].title, figure_text(whole.csag, 1), figure_text(rank_in(by_csag, i), 2),
                     figure_text(whole.auc, 4), figure_text(rank_in(by_auc, i), 2), std::to_string(whole.missed)});
  }
  print_table(table);
}

boost::json::value figure_json(std::optional<double> figure) { return figure ? boost::json::value(*figure) : nullptr; }

boost::json::object slot_figures_json(const SlotFigures& figures) {
  return {{"csag", figure_json(figures.csag)},
          {"auc", figure_json(figures.auc)},
          {"slots", figures.slots},
          {"in_use", figures.in_use},
          {"missed", figures.missed}};
}

boost::json::object method_figures_json(std::span<const MethodFigures> all, std::size_t method) {
  boost::json::object object = slot_figures_json(all[method].whole);
  object["csag_rank"] = figure_json(rank_in(rank_by_week(all, &SlotFigures::csag), method));
  object["auc_rank"] = figure_json(rank_in(rank_by_week(all, &SlotFigures::auc), method));
  boost::json::array& weeks = object["weeks"].emplace_array();
  for (const SlotFigures& week : all[method].weeks) weeks.push_back(slot_figures_json(week));
  return object;
}

}  // namespace

void print_logon_comparison(const LogonComparison& comparison) {
  const LogonTrial& trial = comparison.trial;
  const auto days = [&](Interval period) {
    const auto day = [&](Time time) { return format_day(day_of(comparison.zone.local(time))); };
    return fmt::format("{} to {}", day(period.from), day(period.to - 1s));
  };
  fmt::print("Desktops: {}", trial.history.size());
  if (comparison.desktops_left_out > 0) {
    fmt::print(", and {} left out for having nothing to learn from", comparison.desktops_left_out);
  }
  fmt::print("\nLearned from {}, calibrated on {}, tested on {}.\n", days(trial.split.learned),
             days(trial.split.held_out), days(trial.test));
  print_slot_table(comparison, comparison.figures[0], "Half hours after an idle one");
  print_slot_table(comparison, comparison.figures[1], "All half hours");
  fmt::print("\nCSAG is per desktop-week: half hours rightly off, less {:g} for each one missed. Higher is better.\n",
             trial.options.cost_ratio);
  const Ranking ranking = rank_by_week(comparison.figures[1], &SlotFigures::csag);
  if (!ranking.critical_difference) return;
  fmt::print("Ranks are means over {} test week{}; the critical difference is {:.2f} (Bonferroni-Dunn, 5%).\n",
             ranking.weeks, ranking.weeks == 1 ? "" : "s", *ranking.critical_difference);
}

void print_logon_comparison_json(const LogonComparison& comparison) {
  const LogonTrial& trial = comparison.trial;
  const auto period = [&](Interval interval) {
    return boost::json::object{{"from", comparison.zone.format_iso(interval.from)},
                               {"to", comparison.zone.format_iso(interval.to)}};
  };
  boost::json::array methods;
  for (std::size_t i = 0; i < comparison.methods.size(); ++i) {
    boost::json::object method{{"name", comparison.methods[i].name},
                               {"title", comparison.methods[i].title},
                               {"cpu_seconds", comparison.cpu_seconds[i]}};
    for (std::size_t kind = 0; kind < slot_kind_names.size(); ++kind) {
      method[slot_kind_names.at(kind)] = method_figures_json(comparison.figures.at(kind), i);
    }
    methods.push_back(std::move(method));
  }
  const Ranking ranking = rank_by_week(comparison.figures[1], &SlotFigures::csag);
  const boost::json::object report{{"desktops", trial.history.size()},
                                   {"desktops_left_out", comparison.desktops_left_out},
                                   {"learned", period(trial.split.learned)},
                                   {"held_out", period(trial.split.held_out)},
                                   {"test", period(trial.test)},
                                   {"cost_ratio", trial.options.cost_ratio},
                                   {"critical_difference", figure_json(ranking.critical_difference)},
                                   {"methods", std::move(methods)}};
  fmt::print("{}\n", boost::json::serialize(report));
}

}  // namespace rouse
