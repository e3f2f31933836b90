#include "agent/daemon/records/ledger.hpp"

#include <numeric>
#include <utility>

#include "models/values/text.hpp"

namespace rouse {
namespace {

// The names under which the members are stored.
void visit_items(Savings& savings, const auto& visit) {
  visit("watched_hours", savings.watched_hours);
  visit("asleep_hours", savings.asleep_hours);
  visit("off_hours", savings.off_hours);
  visit("asleep_gib_hours", savings.asleep_gib_hours);
  visit("logons", savings.logons);
  visit("cold_logons", savings.cold_logons);
  for (std::size_t cause = 0; cause < cause_names.size(); ++cause)
    visit(cause_names.at(cause), savings.on_hours.at(cause));
}

double amount_of(const Amounts& amounts, const char* item) {
  const auto found = amounts.find(item);
  return found == amounts.end() ? 0 : found->second;
}

}  // namespace

double Savings::desktop_hours() const {
  return std::accumulate(on_hours.begin(), on_hours.end(), asleep_hours + off_hours);
}

Ledger::Ledger(Store& store, Mode mode, Time now)
    : store_(store), mode_(mode), today_(std::chrono::floor<std::chrono::days>(now)) {
  load();
}

// The read sees what was flushed before it; what is flushed while it runs is already in `days_`.
void Ledger::load() {
  days_.clear();
  store_.read([mode = mode_, from = today_ - span](
                  Database& database) { return read_ledger(database, name_of(mode, mode_names), from); },
              [this, mode = mode_](const Failure&, const AmountsByDay& days) {
                if (mode != mode_) return;
                for (const auto& [day, amounts] : days) {
                  for (const auto& [item, amount] : amounts) days_[day][item] += amount;
                }
              });
}

void Ledger::add(const auto& change) {
  change(unwritten_);
  change(since_start_.at(static_cast<std::size_t>(mode_)));
}

void Ledger::count_host(Millis elapsed) {
  add([&](Savings& savings) { savings.watched_hours += in_hours(elapsed); });
}

void Ledger::count_desktop(Power power, Cause cause, std::int64_t memory_bytes, Millis elapsed) {
  add([&, hours = in_hours(elapsed)](Savings& savings) {
    if (power == Power::asleep) {
      savings.asleep_hours += hours;
      savings.asleep_gib_hours += hours * static_cast<double>(memory_bytes) / 0x1p30;
    } else if (power == Power::off) {
      savings.off_hours += hours;
    } else {
      savings.on_hours.at(static_cast<std::size_t>(cause)) += hours;
    }
  });
}

void Ledger::count_logon(bool cold) {
  add([&](Savings& savings) {
    savings.logons += 1;
    savings.cold_logons += cold ? 1 : 0;
  });
}

void Ledger::flush(Mode mode, Time now) {
  Amounts amounts;
  visit_items(unwritten_, [&](const char* item, double& amount) {
    if (amount > 0) days_[today_][item] += amounts[item] = std::exchange(amount, 0);
  });
  store_.write([amounts, day = today_, mode = mode_](Database& database) {
    add_to_ledger(database, day, name_of(mode, mode_names), amounts);
  });
  today_ = std::chrono::floor<std::chrono::days>(now);
  days_.erase(days_.begin(), days_.upper_bound(today_ - span));
  if (std::exchange(mode_, mode) != mode) load();
}

Savings Ledger::recent() const {
  Savings total = unwritten_;
  for (const auto& day : days_) {
    visit_items(total, [&](const char* item, double& amount) { amount += amount_of(day.second, item); });
  }
  return total;
}

double Ledger::hours_without_saving() const {
  if (unwritten_.asleep_hours > 0) return 0;
  double hours = unwritten_.watched_hours;
  for (auto day = days_.rbegin(); day != days_.rend() && amount_of(day->second, "asleep_hours") == 0; ++day) {
    hours += amount_of(day->second, "watched_hours");
  }
  return hours;
}

}  // namespace rouse
