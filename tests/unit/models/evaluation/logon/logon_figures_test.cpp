#include "models/evaluation/logon/logon_figures.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "models/evaluation/csag.hpp"
#include "models/evaluation/ranks.hpp"
#include "models/logon/generator/generator.hpp"

namespace rouse {
namespace {

constexpr Time trial_start = std::chrono::sys_days{std::chrono::January / 5 / 2026};
constexpr Interval trial_test{trial_start + std::chrono::weeks{4}, trial_start + std::chrono::weeks{6}};

CaseScores scores_by(const LogonTrial& trial, auto score) {
  CaseScores scores;
  for (const auto& cases : trial.cases) std::ranges::transform(cases, std::back_inserter(scores.emplace_back()), score);
  return scores;
}

}  // namespace

TEST_CASE("CSAG counts idle slots off, less the cost ratio for each slot missed") {
  const std::vector<Scored> cases{{1, false}, {2, false}, {2, true}, {3, false}, {4, false}, {5, false}, {6, true}};
  CHECK(csag_at(cases, 3.5, 10) == 3 - 10);
  CHECK(best_csag(cases, 10).threshold == 1.5);
  CHECK(best_csag(cases, 2).threshold == 5.5);
  CHECK(best_csag(cases, 2).csag == 3);
  CHECK(best_csag({{1, true}, {1, false}}, 10).csag == 0);
}

TEST_CASE("ties share their ranks, and the critical difference is the paper's for 5 methods on 12 data sets") {
  const std::vector<std::vector<double>> trials{{3, 2, 1}, {5, 5, 9}};
  CHECK(mean_ranks(trials) == std::vector{1.75, 2.25, 2.0});
  CHECK(critical_difference(5, 12) == doctest::Approx(1.6125).epsilon(1e-4));
}

TEST_CASE("knowing every slot saves all idle ones and ranks first, and a desktop with no past is left out") {
  // In use from 09:00 to 17:00 on every day.
  DesktopHistory daily{.id = "daily", .observed = {{trial_start, trial_test.to}}};
  for (Time day = trial_start; day < trial_test.to; day += 24h) daily.sessions.push_back({day + 9h, day + 17h});
  const DesktopHistory newcomer{.id = "new", .sessions = {daily.sessions.back()}, .observed = daily.observed};
  const LogonTrial trial{{newcomer, daily}, trial_test, {}};
  REQUIRE(trial.history.size() == 1);

  const auto knowing = judge_scores(trial, scores_by(trial, [](const SlotCase& one) { return one.in_use ? 1 : -1; }));
  CHECK(knowing[0].whole.slots == 14 * 32);
  CHECK(knowing[0].whole.in_use == 14);
  CHECK(knowing[0].whole.csag == 7 * 31);
  CHECK(knowing[1].whole.csag == 7 * 32);
  CHECK(knowing[1].whole.auc == 1);

  const auto blind = judge_scores(trial, scores_by(trial, [](const SlotCase&) { return 0; }));
  CHECK(blind[0].whole.csag == 0);
  CHECK(blind[0].whole.auc == 0.5);
  const Ranking ranking = rank_by_week(std::array{blind[0], knowing[0]}, &SlotFigures::csag);
  CHECK(ranking.mean_ranks == std::vector{2.0, 1.0});
  CHECK(ranking.weeks == 2);
}

TEST_CASE("each of the paper's methods learns office habits, and scores a slot without looking at it or past it") {
  const Time cut = trial_test.from + 58h;
  const History whole = generate_history({PoolShape::office, 3}, {trial_start, trial_test.to});
  History emptied = generate_history({PoolShape::office, 3}, {trial_start, cut});
  for (DesktopHistory& desktop : emptied) desktop.observed = whole[0].observed;
  const LogonTrial trial{whole, trial_test, {}};
  const LogonTrial changed{emptied, trial_test, {}};
  const auto until_cut = std::ranges::find(trial.cases[0], cut, &SlotCase::start) - trial.cases[0].begin() + 1;

  int number = 0;
  for (const auto method :
       {bamboo_case_scores, mimlboost_case_scores, soup_case_scores, rnn_case_scores, deep_miml_case_scores}) {
    CAPTURE(++number);
    const CaseScores scores = method(trial, [](double) {});
    CHECK(judge_scores(trial, scores)[0].whole.auc.value() > 0.75);
    const CaseScores others = method(changed, [](double) {});
    CHECK(std::equal(scores[0].begin(), scores[0].begin() + until_cut, others[0].begin()));
    CHECK(scores[0] != others[0]);
  }
}

}  // namespace rouse
