#pragma once

#include "agent/daemon/store.hpp"
#include "agent/policy/cause_names.hpp"
#include "storage/ledger.hpp"

namespace rouse {

// Where desktop time went. Each watched second of each desktop is in exactly one of the members.
struct Savings {
  double watched_hours = 0;  // of the host
  double asleep_hours = 0;
  double off_hours = 0;                               // stopped by someone else
  std::array<double, cause_names.size()> on_hours{};  // by cause; in use is one
  double asleep_gib_hours = 0;
  double logons = 0;
  double cold_logons = 0;

  double desktop_hours() const;
};

// Keeps the savings by day, apart for each mode: observe's are what they would have been.
class Ledger {
 public:
  static constexpr std::chrono::days span{30};

  Ledger(Store& store, Mode mode, Time now);

  void count_host(Millis elapsed);
  void count_desktop(Power power, Cause cause, std::int64_t memory_bytes, Millis elapsed);
  void count_logon(bool cold);
  // Writes what was counted, and goes on in `mode`.
  void flush(Mode mode, Time now);

  Savings recent() const;  // over the span
  const Savings& since_start(Mode mode) const { return since_start_.at(static_cast<std::size_t>(mode)); }
  // For how long the host has been watched since the last day with any saving.
  double hours_without_saving() const;

 private:
  void load();
  void add(const auto& change);

  Store& store_;
  Mode mode_;
  std::chrono::sys_days today_;
  Savings unwritten_;
  AmountsByDay days_;
  std::array<Savings, mode_names.size()> since_start_;
};

}  // namespace rouse
