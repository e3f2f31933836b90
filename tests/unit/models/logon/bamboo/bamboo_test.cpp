#include "models/logon/bamboo/bamboo.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "models/evaluation/auc.hpp"
#include "models/logon/generator/generator.hpp"
#include "models/values/bytes.hpp"

namespace rouse {
namespace {

constexpr Time bamboo_start = std::chrono::sys_days{std::chrono::January / 5 / 2026};
constexpr Time after_weeks(int weeks) { return bamboo_start + std::chrono::weeks{weeks}; }

History office_of(int users, Time until) {
  return generate_history({PoolShape::office, users, Zone::named("Europe/Amsterdam")}, {bamboo_start, until});
}

// How the models do on the slots that follow an idle one.
struct LogonSkill {
  double auc = 0;
  double expected = 0;
  double seen = 0;

  LogonSkill(const BambooModels& models, const History& history, Interval period) {
    std::vector<Scored> scored;
    for (std::size_t i = 0; i < history.size(); ++i) {
      const BambooForecast forecast{models.at(history[i].id), history, i, period.to, period.from};
      for (const SlotCase& one : slot_cases({history[i], {bamboo_start, period.to}}, period)) {
        if (one.after_use) continue;
        scored.push_back({forecast.at(one.start).chance(), one.in_use});
        expected += scored.back().score;
        seen += one.in_use ? 1 : 0;
      }
    }
    auc = area_under_curve(scored).value();
  }
};

}  // namespace

TEST_CASE("BAMBOO ranks and counts the logons of later weeks, with models of at most 32 KiB") {
  const auto models =
      from_bytes<BambooModels>(to_bytes(train_bamboo(office_of(10, after_weeks(12)), after_weeks(12)).models));
  const LogonSkill skill{models, office_of(10, after_weeks(16)), {after_weeks(12), after_weeks(16)}};
  CHECK(skill.auc > 0.93);
  CHECK(skill.expected == doctest::Approx(skill.seen).epsilon(0.2));
  for (const auto& entry : models) {
    CHECK(entry.second.supporters.size() == 1);
    CHECK(to_bytes(entry.second).size() <= 32 * 1024);
  }
}

TEST_CASE("BAMBOO's models depend only on the past, and its held-out scores are those of a forecast at the time") {
  const Time now = after_weeks(4) + 10h;
  const auto training = train_bamboo(office_of(3, now), now);
  CHECK(to_bytes(training.models) == to_bytes(train_bamboo(office_of(3, after_weeks(6)), now).models));
  REQUIRE(training.held_out_slots[0].size() > slots_per_week);
  for (const HeldOutSlot& slot : std::span{training.held_out_slots[0]}.last(slots_per_day)) {
    const Time before = slot.start - 1s;
    CHECK(BambooForecast{training.models.at("vdi-001"), office_of(3, before), 0, before}.at(slot.start).margin ==
          slot.margin);
  }
}

TEST_CASE("BAMBOO learns in a pool of one, and outlives its supporting desktop") {
  const Interval test{after_weeks(8), after_weeks(11)};
  const History alone = office_of(1, test.to);
  CHECK(LogonSkill{train_bamboo(alone, test.from).models, alone, test}.auc > 0.9);
  CHECK(LogonSkill{train_bamboo(office_of(6, test.from), test.from).models, alone, test}.auc > 0.9);
}

TEST_CASE("BAMBOO gives a usable chance from any amount of history, and no model from none") {
  CHECK(train_bamboo({}, bamboo_start).models.empty());
  CHECK(train_bamboo(office_of(3, bamboo_start), bamboo_start).models.empty());
  for (const Duration age : {1h, 12h, 72h}) {
    const History history = office_of(3, bamboo_start + age);
    const auto models = train_bamboo(history, bamboo_start + age).models;
    const double chance =
        BambooForecast{models.at("vdi-001"), history, 0, bamboo_start + age}.at(after_weeks(1)).chance();
    CHECK((chance > 0 && chance < 0.5));
  }
}

TEST_CASE("BAMBOO does not learn weeks that it did not observe as absence") {
  History history = office_of(1, after_weeks(8));
  const Interval gap{after_weeks(1), after_weeks(5)};
  std::erase_if(history[0].sessions, [&](Interval session) { return gap.contains(session.from); });
  const auto usual_odds = [&] { return std::exp(train_bamboo(history, after_weeks(8)).models.at("vdi-001").usual[0]); };
  const double if_absent = usual_odds();
  history[0].observed = {{bamboo_start, gap.from}, {gap.to, after_weeks(8)}};
  CHECK(usual_odds() > 2.5 * if_absent);
}

}  // namespace rouse
