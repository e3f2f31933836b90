#include "models/logon/blend/bamboo_scores.hpp"

namespace rouse {

BambooScores::BambooScores(const BambooModel& model, const History& history, std::size_t desktop, Time from, Time now,
                           int slots)
    : from_(from - time_of_day(history[desktop].calendar.zone.local(from)) % slot_length), slots_(slots) {
  const BambooForecast forecast{model, history, desktop, std::min(from_ - slot_length - 1s, now)};
  for (int slot = 0; slot < slots; ++slot) margins_.at(slot) = forecast.at(from_ + slot * slot_length).margin;
}

}  // namespace rouse
