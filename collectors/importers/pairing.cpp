#include "collectors/importers/pairing.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace rouse {
namespace {

using NoteKind = Records::Kind;

constexpr std::string_view repeated_row = "repeats another";

// Deals the items out by desktop first. Logs mostly come in order of time, which leaves nothing more to do.
template <class Item>
void sort_by_desktop(std::vector<Item>& items, std::size_t desktops, auto before) {
  std::vector<std::size_t> next(desktops + 1);
  for (const Item& item : items) ++next[item.desktop + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Item> dealt(items.size());
  for (const Item& item : items) dealt[next[item.desktop]++] = item;
  for (auto first = dealt.begin(); const std::size_t end : next) {
    const std::span group{std::exchange(first, dealt.begin() + end), dealt.begin() + end};
    if (!std::ranges::is_sorted(group, before)) std::ranges::sort(group, before);
  }
  items = std::move(dealt);
}

bool starts_stay(const LogEvent& event) { return event.kind <= LogEventKind::reconnect; }

std::span<LogEvent> first_second(std::span<LogEvent> events) {
  return {events.begin(), std::ranges::find_if(events, [&](const auto& one) { return one.time != events[0].time; })};
}

// Pairs the events of one user's session on one desktop, which come sorted by time and kind.
class Pairer {
 public:
  explicit Pairer(Records& records) : records_(records) {}

  void pair(std::span<LogEvent> events) {
    while (!events.empty()) {
      const std::span<LogEvent> tied = first_second(events);
      events = events.subspan(tied.size());
      // A start and an end in one second are a reconnect, or else a session of no length. What follows tells which.
      const std::span<LogEvent> next = first_second(events);
      const bool next_tells = !next.empty() && starts_stay(next.front()) == starts_stay(next.back());
      const bool ends_first = next_tells ? !starts_stay(next.front()) : open_ != nullptr;
      if (ends_first) std::ranges::rotate(tied, std::ranges::find_if_not(tied, starts_stay));
      for (const LogEvent& event : tied) apply(event);
    }
    if (open_ != nullptr) close(open_->time, Ending::blank);
  }

 private:
  void apply(const LogEvent& event) {
    if (starts_stay(event)) {
      if (open_ != nullptr && event.kind == LogEventKind::reconnect) close(event.time, Ending::disconnect);
      if (open_ != nullptr) close(open_->time, Ending::lost);
      open_ = &event;
    } else if (open_ != nullptr) {
      close(event.time, event.kind == LogEventKind::logoff ? Ending::logoff : Ending::disconnect);
    } else if (has_ended_) {
      records_.note(NoteKind::merged, "ends a session that was already disconnected or over", event.origin);
    } else {
      records_.note(NoteKind::left_out, "ends a session whose start is not in the log", event.origin);
    }
  }

  void close(Time time, Ending ending) {
    records_.stays.push_back({open_->desktop, open_->user, open_->time, time, ending, {}, open_->origin});
    open_ = nullptr;
    has_ended_ = true;
  }

  Records& records_;
  const LogEvent* open_ = nullptr;
  bool has_ended_ = false;
};

void settle_ending(Stay& stay, bool logs_on_again, Time log_end, Records& records) {
  if (stay.ending == Ending::running && records.files[stay.origin.file].end < log_end) {
    stay.logoff = records.files[stay.origin.file].end;  // a file speaks only for its own time
    stay.ending = Ending::lost;
  }
  if (stay.ending == Ending::blank) stay.ending = logs_on_again ? Ending::lost : Ending::running;
  if (stay.ending == Ending::running) {
    stay.logoff = log_end;
    records.note(NoteKind::assumed, "has not ended: in use until the log ends", stay.origin);
  } else if (stay.ending == Ending::lost) {
    records.note(NoteKind::assumed, "lost its end: a logon, with the time until the next unknown", stay.origin);
  } else if (stay.logoff == stay.logon) {
    records.note(NoteKind::assumed, "has no length: still a logon", stay.origin);
  }
}

}  // namespace

void pair_events(Records& records) {
  std::vector<LogEvent> events = std::move(records.events);
  const auto whose = [](const LogEvent& event) { return std::tie(event.desktop, event.user, event.session); };
  const auto what = [&](const LogEvent& one) { return std::tuple_cat(whose(one), std::tie(one.time, one.kind)); };
  sort_by_desktop(events, records.desktops.size(), [&](const LogEvent& left, const LogEvent& right) {
    return std::pair{what(left), left.origin} < std::pair{what(right), right.origin};
  });
  const auto repeats = std::ranges::unique(events, [&](const LogEvent& first, const LogEvent& second) {
    if (what(first) != what(second)) return false;
    records.note(NoteKind::merged, repeated_row, std::max(first.origin, second.origin));
    return true;
  });
  events.erase(repeats.begin(), repeats.end());
  for (auto first = events.begin(); first != events.end();) {
    const auto end =
        std::find_if(first, events.end(), [&](const LogEvent& one) { return whose(one) != whose(*first); });
    Pairer{records}.pair({first, end});
    first = end;
  }
}

void join_connections(Records& records) {
  using enum LogFormat::Rows;
  std::unordered_map<std::size_t, Stay> sessions;
  std::unordered_set<std::size_t> divided;
  for (const Stay& stay : records.stays) {
    if (stay.session == 0) continue;
    if (stay.rows == parts) divided.insert(stay.session);
    if (stay.rows == wholes && (stay.has_end() || !sessions.contains(stay.session))) sessions[stay.session] = stay;
  }
  for (Stay& stay : records.stays) {
    const auto whole = stay.rows == parts ? sessions.find(stay.session) : sessions.end();
    if (whole == sessions.end()) continue;
    stay.user = whole->second.user;
    stay.desktop = whole->second.desktop;
    if (stay.has_end() || !whole->second.has_end()) continue;
    stay.logoff = std::max(stay.logon, whole->second.logoff);
    stay.ending = whole->second.ending;
  }
  std::erase_if(records.stays, [&](const Stay& stay) {
    if (stay.rows == wholes && divided.contains(stay.session)) {
      records.note(NoteKind::merged, "is a session whose connections stand for it", stay.origin);
      return true;
    }
    if (stay.rows != parts || stay.user != 0 || stay.desktop != 0) return false;
    records.note(NoteKind::left_out, "is a connection whose session is in none of the files", stay.origin);
    return true;
  });
}

void merge_stays(Records& records, const std::vector<Time>& log_end) {
  std::vector<Stay>& stays = records.stays;
  // Of those with one logon, the best informed comes first: the longest, and then one with an end.
  sort_by_desktop(stays, records.desktops.size(), [](const Stay& left, const Stay& right) {
    return std::tie(left.user, left.logon, right.logoff, left.ending, left.origin) <
           std::tie(right.user, right.logon, left.logoff, right.ending, right.origin);
  });
  const auto same_seat = [](const Stay& left, const Stay& right) {
    return left.desktop == right.desktop && left.user == right.user;
  };
  const auto repeats = std::ranges::unique(stays, [&](const Stay& first, const Stay& second) {
    if (!same_seat(first, second) || first.logon != second.logon) return false;
    records.note(NoteKind::merged, repeated_row, std::max(first.origin, second.origin));
    return true;
  });
  stays.erase(repeats.begin(), repeats.end());

  std::size_t kept = 0;
  for (std::size_t index = 0; index < stays.size(); ++index) {
    Stay stay = stays[index];
    settle_ending(stay, index + 1 < stays.size() && same_seat(stay, stays[index + 1]), log_end[stay.desktop], records);
    if (kept == 0 || !same_seat(stays[kept - 1], stay) || stay.logon >= stays[kept - 1].logoff) {
      stays[kept++] = stay;
      continue;
    }
    records.note(NoteKind::merged, "overlaps an earlier session of its user and desktop", stay.origin);
    Stay& earlier = stays[kept - 1];
    if (stay.logoff > earlier.logoff || (stay.logoff == earlier.logoff && earlier.ending == Ending::lost)) {
      earlier.logoff = stay.logoff;
      earlier.ending = stay.ending;
    }
  }
  stays.resize(kept);
}

}  // namespace rouse
