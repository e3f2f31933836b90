#include "models/logon/cafe/cafe.hpp"

#include <algorithm>
#include <cmath>

namespace rouse {
namespace {

using std::chrono::days;
using std::chrono::weeks;

constexpr std::array days_earlier{1, 2, 3, 7, 14, 21};
constexpr std::array window_slots{1, 3, 8, 36};

float mean_count(const SessionCounts& series, CountSlot from, CountSlot to) {
  float sum = 0;
  float known = 0;
  for (CountSlot slot = from; slot < to; slot += CountSlots{1}) {
    if (std::isnan(series.at(slot))) continue;
    sum += series.at(slot);
    ++known;
  }
  return known > 0 ? sum / known : NAN;
}

// A fading mean of the slot on earlier days of its kind, in which the same weekday counts double.
float usual_count(const SessionCounts& series, const Calendar& calendar, CountSlot slot) {
  const bool working = calendar.is_working_day(day_of(slot));
  float sum = 0;
  float total = 1e-6F;
  float fading = 1;
  for (days back{1}; back <= weeks{4}; ++back, fading *= 0.93F) {
    const float count = series.at(slot - back);
    if (std::isnan(count) || calendar.is_working_day(day_of(slot - back)) != working) continue;
    const float weight = back.count() % 7 == 0 ? 2 * fading : fading;
    sum += weight * count;
    total += weight;
  }
  return sum / total;
}

// The trees learn what the usual count leaves unexplained, so that a growing pool does not outrun them.
class CountRows {
 public:
  static constexpr std::size_t columns = 5 + days_earlier.size() + window_slots.size();
  using Row = std::array<float, columns>;

  CountRows(SessionCounts series, const Calendar& calendar)
      : series_(std::move(series)), usual_{series_.first}, calendar_(calendar) {
    for (CountSlot slot = series_.first; slot < series_.end() + days{1}; slot += CountSlots{1}) {
      usual_.counts.push_back(usual_count(series_, calendar, slot));
    }
  }

  const SessionCounts& series() const { return series_; }
  float usual(CountSlot slot) const { return usual_.at(slot); }

  // For the slot `lead` after `origin`, from the slots before `origin`.
  Row row(CountSlot origin, CountSlots lead) const {
    const CountSlot target = origin + lead;
    Row row{static_cast<float>(lead.count()), static_cast<float>(time_of_day(target) / slot_length),
            static_cast<float>(weekday_of(day_of(target))), calendar_.is_working_day(day_of(target)) ? 1.F : 0.F,
            usual(target)};
    float* next = row.data() + 5;
    for (const int back : days_earlier) *next++ = series_.at(target - days{back}) - usual(target);
    for (const int slots : window_slots) {
      const CountSlot from = origin - CountSlots{slots};
      *next++ = mean_count(series_, from, origin) - mean_count(usual_, from, origin);
      origin = from;
    }
    return row;
  }

  double predict(const TreeScorer& trees, CountSlot origin, CountSlots lead) const {
    return std::max(0.F, usual(origin + lead) + trees.margin(row(origin, lead)));
  }

  // Visits each observed slot in the range at four leads, which differ from slot to slot.
  void each_case(CountSlot from, CountSlot to, const auto& visit) const {
    int lead = 0;
    for (CountSlot target = from; target < to; target += CountSlots{1}) {
      for (int turn = 0; turn < 4 && !std::isnan(series_.at(target)); ++turn) {
        lead = (lead + 13) % slots_per_day;
        visit(target - CountSlots{lead}, CountSlots{lead}, series_.at(target));
      }
      ++lead;
    }
  }

  std::optional<TreeScorer> fit_before(CountSlot end) const {
    const auto first_known = std::ranges::find_if(series_.counts, [](float count) { return !std::isnan(count); });
    std::vector<float> values;
    std::vector<float> labels;
    each_case(series_.first + CountSlots{first_known - series_.counts.begin()} + weeks{1}, end,
              [&](CountSlot origin, CountSlots lead, float count) {
                std::ranges::copy(row(origin, lead), std::back_inserter(values));
                labels.push_back(count - usual(origin + lead));
              });
    if (labels.empty()) return std::nullopt;
    const TreeOptions options{
        .loss = TreeLoss::squared, .trees = 40, .leaves = 8, .min_leaf_rows = 200, .column_share = 0.6F};
    return TreeScorer{fit_trees({values, columns, 32}, {labels}, options).model};
  }

 private:
  SessionCounts series_;
  SessionCounts usual_;
  const Calendar& calendar_;
};

}  // namespace

std::optional<CafeModel> fit_cafe(const History& history, const Calendar& calendar, Time now) {
  const CountRows rows{count_sessions(history, calendar.zone, {now - weeks{16}, now}), calendar};
  const CountSlot end = rows.series().end();
  const auto trial = rows.fit_before(end - weeks{1});
  if (!trial) return std::nullopt;
  CafeModel model{*rows.fit_before(end)};
  int cases = 0;
  rows.each_case(end - weeks{1}, end, [&](CountSlot origin, CountSlots lead, float count) {
    const float last_week = rows.series().at(origin + lead - weeks{1});
    if (std::isnan(last_week)) return;
    model.error += std::abs(rows.predict(*trial, origin, lead) - count);
    model.last_week_error += std::abs(last_week - count);
    ++cases;
  });
  if (cases == 0) return std::nullopt;
  model.error /= cases;
  model.last_week_error /= cases;
  return model;
}

std::vector<ExpectedSessions> forecast_sessions(const CafeModel& model, const History& history,
                                                const Calendar& calendar, Time now) {
  const CountRows rows{count_sessions(history, calendar.zone, {now - weeks{4} - days{1}, now}), calendar};
  const CountSlot origin = rows.series().end();
  std::vector<ExpectedSessions> expected;
  for (CountSlots lead{}; lead < days{1}; ++lead) {
    const Time time = calendar.zone.at(origin + lead);
    if (calendar.zone.local(time) != origin + lead) continue;  // skipped by daylight saving
    const float last_week = rows.series().at(origin + lead - weeks{1});
    expected.push_back({time, std::min(rows.predict(model.trees, origin, lead), static_cast<double>(history.size())),
                        std::isnan(last_week) ? std::nullopt : std::optional<double>{last_week}});
  }
  return expected;
}

}  // namespace rouse
