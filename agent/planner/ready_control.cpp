#include "agent/planner/ready_control.hpp"

#include <algorithm>
#include <cmath>

namespace rouse {
namespace {

// Debt beyond these, in units of `debt_scale`, is forgiven, so that one bad day is not paid for over months and a long
// good run does not buy a bad week.
constexpr double most_debt = 1.5;
constexpr double most_credit = 1.1;

// The cold logons allowed in a week, or in enough logons that a single one does not swing the threshold. A low ready
// rate is held to as many points as 94% is.
double debt_scale(ReadyGoal goal, double weekly_logons) {
  return std::min(1 - goal.ready, 0.06) * std::max(weekly_logons, 150.);
}

}  // namespace

void ReadyControl::record(ReadyGoal goal, Time time, bool cold, double weekly_logons) {
  unsettled_.push_back({goal, time, cold, weekly_logons});
}

void ReadyControl::settle_before(Time step) {
  std::map<ReadyGoal, std::pair<ReadyAccount, double>> changes;
  for (const Logon& logon : unsettled_) {
    if (logon.time >= step) continue;
    auto& [change, scale] = changes[logon.goal];
    ++change.logons;
    change.cold_logons += logon.cold ? 1 : 0;
    scale = debt_scale(logon.goal, logon.weekly_logons);
  }
  std::erase_if(unsettled_, [&](const Logon& logon) { return logon.time < step; });
  for (const auto& [goal, entry] : changes) {
    const auto& [change, scale] = entry;
    ReadyAccount& account = accounts_[goal];
    account.logons += change.logons;
    account.cold_logons += change.cold_logons;
    account.debt += change.cold_logons - (1 - goal.ready) * change.logons;
    account.debt = std::clamp(account.debt, -most_credit * scale, most_debt * scale);
  }
}

double ReadyControl::cold_share(ReadyGoal goal, double weekly_logons) const {
  const auto account = accounts_.find(goal);
  const double debt = account == accounts_.end() ? 0 : account->second.debt;
  const double weeks = std::clamp(debt / debt_scale(goal, weekly_logons), -most_credit, most_debt);
  // A threshold that moves wastes more than a steady one, so a small debt, which is mostly luck, gets a soft answer.
  return (1 - goal.ready) * std::exp(-0.4 * (weeks + weeks * weeks * weeks));
}

}  // namespace rouse
