#include "models/logon/hazard/hazard.hpp"

#include <doctest/doctest.h>

#include <numeric>
#include <random>

#include "models/evaluation/auc.hpp"
#include "models/logon/generator/generator.hpp"
#include "tests/support/made_up_pools.hpp"

namespace rouse::test {

TEST_CASE("a row learned from the whole history is the row that the planner saw at the time") {
  const GeneratedPool pool{PoolShape::demo, 6, Zone::named("Asia/Kathmandu")};
  const HazardExamples examples =
      hazard_examples(generate_history(pool, {on_day(0), on_day(21)}), {on_day(1), on_day(21)});
  REQUIRE(examples.steps.size() > 1000);
  for (std::size_t index = 0; index < examples.steps.size(); index += 41) {
    const IdleStep& step = examples.steps[index];
    const History then = generate_history(pool, {on_day(0), step.time});
    PoolView view{then};
    view.advance(then, step.time - step_length);
    CHECK(view.features(then, step.desktop, step.time) == examples.features[index]);
    CHECK(std::ranges::all_of(examples.features[index], [](float value) { return std::isfinite(value); }));
  }
}

TEST_CASE("steps that were in use or not observed are not examples") {
  PlannedPool office{sessions_of({every_day(9h + 5min, 8h)}, 10), Forecaster::hazard, on_day(10)};
  office.history[0].observed = {{on_day(0), on_day(4, 18h)}, {on_day(5, 6h), on_day(10)}};
  const HazardExamples examples = hazard_examples(office.history, {on_day(1), on_day(10)});
  CHECK(std::ranges::count(examples.steps, true, &IdleStep::logon) == 9);
  CHECK(examples.steps.size() == 9 * (144 - 48) - 72);
}

TEST_CASE("a user who is found again after a gap in watching has not logged on") {
  History history{{.sessions = {{on_day(0, 9h), on_day(0, 14h)}, {on_day(0, 15h), on_day(0, 17h)}},
                   .observed = {{on_day(0), on_day(1)}}}};
  const auto logons = [&] {
    return std::ranges::count(hazard_examples(history, {on_day(0), on_day(1)}).steps, true, &IdleStep::logon);
  };
  CHECK(logons() == 1);
  history[0].observed = {{on_day(0), on_day(0, 14h)}, {on_day(0, 15h), on_day(1)}};
  CHECK(logons() == 0);
}

TEST_CASE("smoothing spreads a logon evenly to both sides, across midnight") {
  DayCurve curve{};
  curve[0] = ByView{1, 1, 1, 1};
  const DayCurve result = smoothed(curve, 30min);
  CHECK(result[3][0] == doctest::Approx(std::exp(-1)));
  CHECK(result[steps_per_day - 3][0] == doctest::Approx(std::exp(-1)));
}

TEST_CASE("the network learns what no line can, on rows of any scale") {
  std::mt19937 random;
  std::normal_distribution<float> normal;
  std::vector<HazardFeatures> rows(4000);
  std::vector<float> labels;
  for (HazardFeatures& row : rows) {
    row[3] = 500 + 100 * normal(random);
    row[9] = normal(random);
    labels.push_back((row[3] > 500) == (row[9] > 0) ? 1 : 0);
  }
  std::vector<std::uint32_t> learned(3000);
  std::iota(learned.begin(), learned.end(), 0);
  const HazardNetwork network = fit_hazard_network(rows, labels, learned, 1);
  std::vector<Scored> cases;
  for (std::size_t row = learned.size(); row < rows.size(); ++row)
    cases.push_back({network.margin(rows[row]), labels[row] > 0});
  CHECK(*area_under_curve(cases) > 0.95);
}

TEST_CASE("held-out margins know nothing of their own labels") {
  HazardExamples noise;
  std::mt19937 random;
  std::normal_distribution<float> normal;
  for (int row = 0; row < 2000; ++row) {
    noise.steps.push_back({on_day(0, row * 30min), 0, random() % 2 == 0});
    std::ranges::generate(noise.features.emplace_back(), [&] { return normal(random); });
  }
  const auto fit = fit_hazard(noise);
  REQUIRE(fit);
  std::vector<Scored> held_out;
  std::vector<Scored> learned;
  for (std::size_t row = 0; row < noise.steps.size(); ++row) {
    held_out.push_back({fit->held_out[row], noise.steps[row].logon});
    learned.push_back({fit->model.margin(noise.features[row]), noise.steps[row].logon});
  }
  CHECK(*area_under_curve(held_out) < 0.55);
  CHECK(*area_under_curve(learned) > 0.8);
}

}  // namespace rouse::test
