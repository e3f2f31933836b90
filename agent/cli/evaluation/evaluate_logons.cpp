#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <sstream>

#include "agent/cli/evaluation/blend_method.hpp"
#include "agent/cli/evaluation/commands.hpp"
#include "agent/cli/evaluation/log_history.hpp"
#include "agent/cli/evaluation/logon_report.hpp"
#include "agent/cli/log_options.hpp"
#include "agent/cli/terminal.hpp"
#include "agent/config/keys.hpp"
#include "agent/config/units.hpp"
#include "agent/replay/replay.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

std::vector<LogonMethod> logon_methods() {
  return {{"rnn-ids", "RNN-IDS", rnn_case_scores},  {"deepmiml", "DeepMIML", deep_miml_case_scores},
          {"soup", "SOUP-style", soup_case_scores}, {"mimlboost", "MIMLBoost", mimlboost_case_scores},
          {"bamboo", "BAMBOO", bamboo_case_scores}, {"blend", "Rouse (blend)", blend_case_scores}};
}

std::vector<LogonMethod> parse_logon_methods(const std::string& text) {
  std::vector<LogonMethod> methods = logon_methods();
  std::vector<const char*> names;
  std::ranges::transform(methods, std::back_inserter(names), &LogonMethod::name);
  std::vector<std::string_view> chosen;
  std::istringstream items{text + ","};
  for (std::string item; std::getline(items, item, ',');)
    chosen.emplace_back(names[parse_choice(trimmed(item), names)]);
  std::erase_if(methods, [&](const LogonMethod& method) { return std::ranges::count(chosen, method.name) == 0; });
  return methods;
}

BambooOptions bamboo_options_from(const Arguments& arguments) {
  const auto ratio = [](const std::string& text) { return within(parse_number(text), 1, 1e6, "from 1 to 1000000"); };
  const auto reach = [](const std::string& text) {
    return within(parse_duration(text), 7 * 24h, 365 * 24h, "from 7d to 365d");
  };
  BambooOptions options{.seed = static_cast<std::uint64_t>(seed_from(arguments))};
  options.cost_ratio = arguments.get("--cost-ratio", ratio).value_or(options.cost_ratio);
  options.look_back = arguments.get("--look-back", reach).value_or(options.look_back);
  return options;
}

void require_enough(const LogonTrial& trial, const Zone& zone) {
  const std::string first_day = format_day(day_of(zone.local(trial.test.from)));
  if (trial.history.empty() || trial.test.from - trial.split.learned.from < std::chrono::days{7}) {
    throw BadInput(
        fmt::format("the test begins on {}, and the log needs a week of logons before that to learn from; "
                    "give a longer log or a later --from",
                    first_day));
  }
  const auto is_tested = [&](const auto& cases) { return !cases.empty() && cases.back().start >= trial.test.from; };
  if (std::ranges::none_of(trial.cases, is_tested)) {
    throw BadInput(fmt::format("from {} on, the log says nothing of the desktops that it had before", first_day));
  }
}

void run_logon_methods(LogonComparison& comparison) {
  const UseCores cores;
  Progress progress;
  for (const LogonMethod& method : comparison.methods) {
    const std::clock_t start = std::clock();
    const CaseScores scores =
        method.scores(comparison.trial, [&](double share) { progress.show(method.title, share); });
    comparison.cpu_seconds.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    for (std::size_t kind = 0; MethodFigures & figures : judge_scores(comparison.trial, scores)) {
      comparison.figures.at(kind++).push_back(std::move(figures));
    }
  }
}

int evaluate_logons(const Arguments& arguments) {
  auto methods = arguments.get("--model", parse_logon_methods).value_or(logon_methods());
  const BambooOptions options = bamboo_options_from(arguments);
  const auto from = arguments.get("--from", parse_day);
  const auto to = arguments.get("--to", parse_day);
  const SessionLog log = log_from(arguments);
  fmt::print(stderr, "{}", describe_log(log));

  const LogonTrial trial{history_in(log), replay_period(log, from, to), options};
  require_enough(trial, log.zone);
  LogonComparison comparison{trial, log.zone, log.covered.size() - trial.history.size(), std::move(methods)};
  run_logon_methods(comparison);
  (arguments.has(json_option.name) ? print_logon_comparison_json : print_logon_comparison)(comparison);
  return 0;
}

}  // namespace

Command evaluate_logons_command() {
  using enum Option::Kind;
  return {"evaluate logons", "Compare the logon models on a log",
          with_log_options(
              {{"--from", "The first day of the test; default: four weeks before its end", value, "DAY"},
               {"--to", "The first day after it; default: the log's last", value, "DAY"},
               {"--model", "rnn-ids, deepmiml, soup, mimlboost, bamboo, blend, or several with commas; default: all",
                value, "NAME"},
               {"--cost-ratio", "CSAG's b/a: how many idle half hours a missed one is worth; default: 200", value, "N"},
               {"--look-back", "How far the SOUP-style features may reach; default: 75d", value, "TIME"},
               {"--seed", "For supporting users, samples and first weights; default: 1", value, "N"},
               json_option}),
          evaluate_logons};
}

}  // namespace rouse
