// The second half of a decision: the desktops' wishes take turns for the host's CPU, memory and disk.

#include "agent/policy/decide.hpp"

#include <algorithm>
#include <limits>

#include "agent/policy/wishes.hpp"

namespace rouse {
namespace {

constexpr auto unlimited = std::numeric_limits<std::int64_t>::max() / 2;
// A planned start, unless for a hold, keeps the desktop on at least this long after it is due.
constexpr Duration forecast_grace = 1min;

// What the host can still give in this pass.
struct Budget {
  std::int64_t starts_at_once = unlimited;
  std::int64_t free_starts = unlimited;
  std::int64_t free_stops = unlimited;
  std::int64_t spare_memory = unlimited;  // beyond the reserve
  std::int64_t memory_shortage = 0;       // to be freed by stopping desktops early
  std::int64_t save_room = 0;
};

int starts_at_once(const PacingSettings& pacing, HostState state) {
  return pacing.starts.at(state == HostState::light ? 0 : state == HostState::overloaded ? 2 : 1);
}

Budget budget_for(const PacingSettings& pacing, const State& state, const Snapshot& snapshot) {
  Budget budget;
  if (pacing.enabled) {
    budget.free_starts = budget.starts_at_once = starts_at_once(pacing, snapshot.host.state);
    budget.free_stops = pacing.saves;
  }
  if (const auto most = snapshot.most_planned_starts; most && *most < budget.starts_at_once) {
    budget.free_starts = budget.starts_at_once = *most;
  }
  if (snapshot.host.memory_available_bytes && snapshot.host.memory_total_bytes) {
    const auto reserve =
        static_cast<std::int64_t>(pacing.memory_reserve * static_cast<double>(*snapshot.host.memory_total_bytes));
    budget.spare_memory = *snapshot.host.memory_available_bytes - reserve;
    // Half the reserve lies between stopping early and starting again, so that the two do not alternate.
    budget.memory_shortage = reserve / 2 - *snapshot.host.memory_available_bytes;
  }
  budget.save_room = snapshot.save_room_bytes.value_or(0) - pacing.disk_reserve_bytes;
  bool user_is_waiting = false;
  for (std::size_t index = 0; index < snapshot.desktops.size(); ++index) {
    const DesktopSnapshot& seen = snapshot.desktops[index];
    const DesktopState& remembered = state.desktops[index];
    const bool being_woken = remembered.wake_requested && !remembered.restore_refused && !remembered.retry_start_at &&
                             (seen.power == Power::asleep || seen.power == Power::starting);
    user_is_waiting |= being_woken;
    budget.save_room -= seen.disk_growth_bytes;
    if (seen.power == Power::starting || being_woken) {
      --budget.free_starts;
      budget.spare_memory -= seen.ordinary_memory_bytes();
    } else if (seen.power == Power::running && seen.just_started) {
      budget.spare_memory -= seen.ordinary_memory_bytes();
    } else if (seen.power == Power::stopping) {
      --budget.free_stops;
      budget.save_room -= seen.memory_bytes;
      budget.memory_shortage -= seen.ordinary_memory_bytes();
    }
  }
  if (pacing.enabled && user_is_waiting) budget.free_starts = budget.free_stops = 0;
  return budget;
}

class Queues {
 public:
  Queues(const Snapshot& snapshot, const Forecast& forecast, const std::vector<Wish>& wishes, Budget budget,
         std::vector<Decision>& decisions)
      : snapshot_(snapshot), forecast_(forecast), wishes_(wishes), budget_(budget), decisions_(decisions) {}

  void pace_starts(Time now) {
    std::vector<std::size_t> queue = chosen([](const Wish& wish) { return wish.due.has_value(); });
    plan_start_times(queue);
    std::erase_if(queue, [&](std::size_t index) { return decisions_[index].until > now; });
    std::ranges::stable_sort(queue, std::greater{}, [&](std::size_t index) { return forecast_[index].chance; });
    for (const std::size_t index : queue) {
      const std::int64_t memory = snapshot_.desktops[index].ordinary_memory_bytes();
      if (memory > std::max<std::int64_t>(budget_.spare_memory, 0)) {
        decisions_[index] = {Action::none, Cause::no_memory};
      } else if (budget_.free_starts <= 0) {
        decisions_[index] = {Action::none, Cause::start_queued};
      } else {
        --budget_.free_starts;
        budget_.spare_memory -= memory;
        decisions_[index] = {Action::start, wishes_[index].due_cause, wishes_[index].due};
      }
    }
  }

  void pace_stops() {
    std::vector<std::size_t> queue = chosen([this](const Wish& wish) {
      return wish.decision.cause == Cause::idle || (wish.expendable && budget_.memory_shortage > 0);
    });
    std::ranges::stable_sort(
        queue, {}, [&](std::size_t index) { return std::pair{wishes_[index].expendable, forecast_[index].chance}; });
    for (const std::size_t index : queue) {
      if (wishes_[index].expendable && budget_.memory_shortage <= 0) break;
      const DesktopSnapshot& seen = snapshot_.desktops[index];
      const Action action = stop_action(seen);
      const std::int64_t image_bytes = action == Action::save ? seen.memory_bytes : 0;
      if (action == Action::save && image_bytes > budget_.save_room) {
        decisions_[index] = {Action::none, Cause::no_room};
        continue;
      }
      budget_.memory_shortage -= seen.ordinary_memory_bytes();
      if (budget_.free_stops <= 0) {
        decisions_[index] = {Action::none, Cause::save_queued};
        continue;
      }
      --budget_.free_stops;
      budget_.save_room -= image_bytes;
      decisions_[index] = {action, wishes_[index].expendable ? Cause::memory_pressure : Cause::idle};
    }
  }

 private:
  std::vector<std::size_t> chosen(const auto& wanted) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < wishes_.size(); ++index) {
      if (wanted(wishes_[index])) indices.push_back(index);
    }
    return indices;
  }

  // Fills the lanes backwards from the last desktop due, so that a crowd's first starts begin early enough for its last
  // to finish in time. The most likely logons get the earliest places.
  void plan_start_times(std::vector<std::size_t>& queue) {
    const bool crowded = std::ssize(queue) > budget_.starts_at_once;
    // Starts load the host, so plan for a state one step worse than an empty host's.
    std::vector<Time> lanes(crowded ? (budget_.starts_at_once + 1) / 2 : 0, Time::max());
    if (crowded) {
      std::ranges::stable_sort(queue, std::greater{}, [&](std::size_t index) {
        return std::pair{*wishes_[index].due, -forecast_[index].chance};
      });
    }
    for (const std::size_t index : queue) {
      Time start = *wishes_[index].due - forecast_[index].start_time;
      if (crowded) {
        Time& lane = *std::ranges::max_element(lanes);
        lane = start = std::min(start, lane - forecast_[index].start_time);
      }
      decisions_[index].until = start;
    }
  }

  const Snapshot& snapshot_;
  const Forecast& forecast_;
  const std::vector<Wish>& wishes_;
  Budget budget_;
  std::vector<Decision>& decisions_;
};

}  // namespace

std::vector<Decision> decide(const Settings& settings, const State& state, const Snapshot& snapshot,
                             const Forecast& forecast, Now now) {
  std::vector<Wish> wishes;
  std::vector<Decision> decisions;
  wishes.reserve(forecast.size());
  decisions.reserve(forecast.size());
  for (std::size_t index = 0; index < forecast.size(); ++index) {
    wishes.push_back(
        wish_for(settings, state, {snapshot.desktops[index], state.desktops[index], forecast[index]}, now));
    decisions.push_back(wishes.back().decision);
  }
  Queues queues{snapshot, forecast, wishes, budget_for(settings.pacing, state, snapshot), decisions};
  queues.pace_starts(now.time);
  queues.pace_stops();
  return decisions;
}

void note_stop(DesktopState& state, Now now) {
  state.asleep_since = now.time;
  state.started_for.reset();
}

void note_start(DesktopState& state, const Decision& decision, const DesktopSettings* settings, Now now) {
  state.asleep_since.reset();
  state.shut_down_by_user = false;
  if (decision.action == Action::start && decision.cause != Cause::held) {
    state.started_for = std::max(*decision.until, now.time) + forecast_grace;
  }
  const bool awaited = decision.action != Action::start || decision.cause == Cause::asleep_too_long;
  if (awaited && settings != nullptr && !(state.woken_until > now.uptime)) {
    state.woken_until = now.uptime + settings->after_wake;
  }
}

void note_logon(DesktopState& state) {
  state.woken_until.reset();
  state.started_for.reset();
}

}  // namespace rouse
