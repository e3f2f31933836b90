#include <boost/json/value.hpp>

#include "agent/api/views.hpp"

namespace rouse {
namespace {

// Desktop time in each slot of a day, of which the last holds the present.
class SlotTotals {
 public:
  explicit SlotTotals(Time now) : day_{slot_start(now) - 24h + slot_length, now} {}

  Interval slot(int index) const {
    const Time from = day_.from + index * slot_length;
    return {from, std::min(from + slot_length, day_.to)};
  }

  void add(const std::vector<Interval>& sorted) {
    for (auto one = std::ranges::upper_bound(sorted, day_.from, {}, &Interval::to); one != sorted.end(); ++one) {
      for (int index = 0; index < slots_per_day; ++index) {
        totals_.at(index) += std::max(0s, std::min(one->to, slot(index).to) - std::max(one->from, slot(index).from));
      }
    }
  }

  Duration at(int index) const { return totals_.at(index); }

 private:
  Interval day_;
  std::array<Duration, slots_per_day> totals_{};
};

}  // namespace

boost::json::object timeline_view(const Core& core) {
  const Time now = core.decided_at().time;
  SlotTotals observed{now};
  SlotTotals in_use{now};
  SlotTotals asleep{now};
  for (const DesktopPtr& desktop : core.context().desktops) {
    if (!desktop->place) continue;
    observed.add(core.recorder().history_of(*desktop).observed);
    in_use.add(core.recorder().history_of(*desktop).sessions);
    asleep.add(desktop->naps);
  }
  boost::json::array slots;
  for (int index = 0; index < slots_per_day; ++index) {
    const Interval slot = observed.slot(index);
    if (slot.length() == 0s) continue;
    const auto mean = [&](const SlotTotals& totals) {
      return in_seconds(totals.at(index)) / in_seconds(slot.length());
    };
    slots.push_back(boost::json::object{{"time", format_utc(slot.from)},
                                        {"observed", mean(observed)},
                                        {"in_use", mean(in_use)},
                                        {"asleep", mean(asleep)}});
  }
  boost::json::object view;
  view["slots"] = std::move(slots);
  return view;
}

}  // namespace rouse
