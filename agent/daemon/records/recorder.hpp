#pragma once

#include "agent/daemon/context.hpp"
#include "agent/planner/planner.hpp"

namespace rouse {

// Turns presence into history: sessions and observed time, in memory for the planner and in the database.
class Recorder {
 public:
  struct Logon {
    Time at;  // of the request, if the user had to wait
    bool waited = false;
  };

  // `on_replaced` is called when stored history has taken the place of what was in memory.
  Recorder(Context& context, std::function<void()> on_replaced)
      : context_(context), on_replaced_(std::move(on_replaced)) {}

  // Gives each selected desktop its place in the history, and fetches the past of those that are new.
  void arrange();
  void reload();
  // Returns the logon, if one has just been seen.
  std::optional<Logon> update(Desktop& desktop, Time now);
  void update_naps(Desktop& desktop, bool asleep, Time now);
  // Writes open sessions and observed slots up to the last update.
  void flush();
  // The desktop has gone, or is no longer selected.
  void close(Desktop& desktop);

  bool has_loaded() const { return has_loaded_; }
  Pool pool(Time now) const { return {context_.settings, history_, settings_, now}; }
  const DesktopHistory& history_of(const Desktop& desktop) const { return history_.at(*desktop.place); }

 private:
  struct Loaded {
    History history;
    std::vector<std::string> last_users;
    std::vector<std::vector<Interval>> naps;
  };

  std::optional<Logon> begin_session(Desktop& desktop, Time now, bool seen_to_begin);
  void name_session(Desktop& desktop, const std::string& user);
  void end_session(Desktop& desktop, SessionEnd end);
  void write(const Desktop& desktop);
  void show_present(const Desktop& desktop);
  void take(Loaded loaded);

  Context& context_;
  std::function<void()> on_replaced_;
  History history_;
  std::vector<const DesktopSettings*> settings_;
  std::vector<DesktopPtr> placed_;
  std::int64_t changes_ = 0;  // a load that began before one is out of date
  bool loading_ = false;
  bool has_loaded_ = false;
};

}  // namespace rouse
