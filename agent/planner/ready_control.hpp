#pragma once

// Corrects the ready rate from the logons that come. Each cold logon beyond what `ready` allows is a debt, and the
// planner aims for fewer cold logons until it is paid: an integral controller.

#include <map>
#include <vector>

#include "agent/config/forecast_settings.hpp"

namespace rouse {

// Desktops with the same goal share one account.
struct ReadyGoal {
  Forecaster forecaster{};
  double ready = 0;

  auto operator<=>(const ReadyGoal&) const = default;
  void serialize(auto& archive) { archive(forecaster, ready); }
};

struct ReadyAccount {
  double debt = 0;  // in cold logons
  int logons = 0;
  int cold_logons = 0;

  void serialize(auto& archive) { archive(debt, logons, cold_logons); }
};

class ReadyControl {
 public:
  // `weekly_logons` is the number expected of the desktops that have this goal.
  void record(ReadyGoal goal, Time time, bool cold, double weekly_logons);
  // Logons count only from the step after theirs, so that the order in which desktops are planned does not matter.
  void settle_before(Time step);

  // The share of logons that the threshold should now leave cold.
  double cold_share(ReadyGoal goal, double weekly_logons) const;
  const std::map<ReadyGoal, ReadyAccount>& accounts() const { return accounts_; }

  void serialize(auto& archive) { archive(accounts_); }

 private:
  struct Logon {
    ReadyGoal goal;
    Time time;
    bool cold;
    double weekly_logons;
  };

  std::map<ReadyGoal, ReadyAccount> accounts_;
  std::vector<Logon> unsettled_;
};

}  // namespace rouse
