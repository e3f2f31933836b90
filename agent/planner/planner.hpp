#pragma once

#include <boost/json/fwd.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "agent/policy/inputs.hpp"
#include "models/parallel/cores.hpp"
#include "models/values/session.hpp"

namespace rouse {

// The desktops to plan for, at one moment. Both lists have the same order; between calls desktops may come and go, and
// history may be replaced by an import.
struct Pool {
  const Settings& settings;
  const History& history;
  std::span<const DesktopSettings* const> desktops;  // none is null
  Time now;
};

struct TimedOutlook {
  Outlook outlook;
  Time holds_until;  // unless the desktop's user comes or goes
};

// Turns history and models into each desktop's outlook. It has no clock, I/O or thread, so the daemon and a replay get
// the same plan from the same events.
class Planner {
 public:
  Planner();
  Planner(Planner&&) noexcept;
  Planner& operator=(Planner&&) noexcept;
  ~Planner();

  // One outlook a desktop. Cheap when nothing has changed: the daemon calls it on every pass.
  Forecast plan(const Pool& pool);
  // What `plan` would give for one desktop, at any moment of the planning step in which `plan` was last called.
  TimedOutlook plan_one(const Pool& pool, std::size_t desktop);

  // A cold logon counts at the time of its request. In observe mode, `cold` is what it would have been.
  void saw_logon(const std::string& desktop_id, Time time, bool cold);
  void saw_start(const std::string& desktop_id, Duration until_ready);
  // An import, `forget` or retention has rewritten the past.
  void history_replaced();

  // The input for `train_logons`, if training is due or `forced`.
  std::optional<std::string> training_job(const Pool& pool, bool forced);
  // Takes what `train_logons` returned, now or before a restart. Throws, and changes nothing, if it is unusable.
  void adopt(std::string_view models);

  // What it has learned besides the models, to be kept across restarts. `recall` throws if that is unusable.
  std::string memory() const;
  void recall(std::string_view memory);

  // For `rouse status` and the API. It has at least "summary", a sentence.
  boost::json::object status(const Pool& pool) const;
  // The chance of a logon in each half hour of the coming day: [{"time", "chance"}]. Empty without a model.
  boost::json::array chances(const Pool& pool, std::size_t desktop) const;
  // The pool's expected session count over the coming day, with its score against the same time last week.
  boost::json::object session_forecast(const Pool& pool) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Runs in the training process. Its progress is BAMBOO's, which takes most of the time.
std::string train_logons(std::string_view job, const ShareDone& on_progress = {});

}  // namespace rouse
