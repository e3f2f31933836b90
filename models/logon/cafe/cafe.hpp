#pragma once

// A forecast of a pool's session count over the coming day, in the manner of CAFE: one tree model on means of the count
// over windows that widen going back, and on the target's slot of earlier days.

#include <optional>

#include "models/logon/cafe/session_counts.hpp"
#include "models/trees/tree_scorer.hpp"

namespace rouse {

struct CafeModel {
  TreeScorer trees;
  // Mean absolute errors in sessions, over all leads, on the last week before training, by a model that had not seen
  // it.
  double error = 0;
  double last_week_error = 0;  // of the count at the same time a week earlier

  void serialize(auto& archive) { archive(trees, error, last_week_error); }
};

// Absent with less than about 15 days of history.
std::optional<CafeModel> fit_cafe(const History& history, const Calendar& calendar, Time now);

struct ExpectedSessions {
  Time time;  // the start of a half hour
  double sessions;
  std::optional<double> last_week;
};

// The current half hour and the 47 after it.
std::vector<ExpectedSessions> forecast_sessions(const CafeModel& model, const History& history,
                                                const Calendar& calendar, Time now);

}  // namespace rouse
