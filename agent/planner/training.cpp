#include "agent/planner/training.hpp"

#include <fmt/format.h>

#include <cereal/types/tuple.hpp>

#include "models/values/bytes.hpp"

namespace rouse {
namespace {

// Change a number whenever the layout or the meaning of those bytes changes: new features are a new meaning.
constexpr std::string_view job_format = "rouse logon job 1";
constexpr std::string_view models_format = "rouse logon models 3";
constexpr std::string_view memory_format = "rouse planner memory 1";

std::string seal_for(std::string_view format, std::string_view body) {
  return fmt::format("{} {:016x}\n", format, std::hash<std::string_view>{}(body));
}

std::string sealed(std::string_view format, const auto& value) {
  const std::string body = to_bytes(value);
  return seal_for(format, body) + body;
}

template <class Value>
Value unsealed(std::string_view format, std::string_view bytes) {
  const std::string_view body = bytes.substr(std::min(bytes.size(), seal_for(format, "").size()));
  if (!bytes.starts_with(seal_for(format, body))) {
    throw std::runtime_error(fmt::format("not \"{}\": it is damaged, or from another version of Rouse", format));
  }
  return from_bytes<Value>(body);
}

// The longest that any desktop had been observed by then.
Duration history_length(const History& history, Time until) {
  Duration longest{};
  for (const DesktopHistory& desktop : history) {
    longest = std::max(longest, time_covered(desktop.observed, {until - logon_models_look_back, until}));
  }
  return longest;
}

// An import adds logons before the last training, and `forget` takes them away. Retention takes only a few at a time.
bool past_has_changed(const History& history, const LogonModels& models) {
  return std::ranges::any_of(history, [&](const DesktopHistory& desktop) {
    const auto entry = models.logons_known.find(desktop.id);
    if (entry == models.logons_known.end() && desktop.observed.empty()) return false;  // it is not learned from
    const int known = entry == models.logons_known.end() ? 0 : entry->second;
    const auto logons = std::ssize(begun_before(desktop.sessions, models.trained_at));
    return logons > known + 2 || 2 * logons < known;
  });
}

bool lacks_a_model(WantedModels wanted, WantedModels trained) {
  return (wanted.blend && !trained.blend) || (wanted.bamboo && !trained.bamboo) ||
         (wanted.hazard && !trained.hazard && !trained.blend);
}

// A model is also due when the history has grown by this share since it was trained, or the clock has gone back.
bool is_due(const Pool& pool, Time trained_at, Duration interval, double growth) {
  const auto grown = std::chrono::duration_cast<Duration>(history_length(pool.history, trained_at) * growth);
  return pool.now - trained_at >= std::min(interval, std::max<Duration>(grown, 24h)) || pool.now < trained_at - 24h;
}

}  // namespace

WantedModels models_wanted(const Pool& pool) {
  WantedModels wanted;
  for (const DesktopSettings* desktop : pool.desktops) {
    wanted.blend |= desktop->forecast.forecaster == Forecaster::blend;
    wanted.hazard |= desktop->forecast.forecaster == Forecaster::hazard;
    wanted.bamboo |= desktop->forecast.forecaster == Forecaster::bamboo;
  }
  return wanted;
}

bool has_enough_history(const Pool& pool) {
  std::size_t logons = 0;
  for (const DesktopHistory& desktop : pool.history) {
    logons += lasting_until(desktop.sessions, pool.now - logon_models_look_back).size();
  }
  return logons >= least_logons && history_length(pool.history, pool.now) >= least_history;
}

std::optional<std::string> training_job_for(const Pool& pool, const std::optional<LogonModels>& models, bool forced) {
  const WantedModels wanted = models_wanted(pool);
  if (!wanted.blend && !wanted.hazard && !wanted.bamboo) return std::nullopt;
  const TrainingSettings& every = pool.settings.training;
  const bool rewritten = models && past_has_changed(pool.history, *models);
  const bool afresh = forced || !models || rewritten || lacks_a_model(wanted, models->wanted);
  const bool bamboo_due = afresh || (models->bamboo && is_due(pool, models->bamboo->trained_at, every.bamboo, 0.5));
  if (!bamboo_due && !is_due(pool, models->trained_at, every.hazard, 0.25)) return std::nullopt;
  // With too little left to learn from, a job that wants nothing still removes the models of an erased past.
  const bool enough = has_enough_history(pool);
  if (!enough && !rewritten) return std::nullopt;
  const std::optional<TrainedBamboo> none;
  const auto& kept = bamboo_due ? none : models->bamboo;
  const WantedModels possible = enough ? wanted : WantedModels{};
  return sealed(job_format, std::tie(pool.history, pool.settings.common.calendar, pool.now, possible, kept));
}

std::string train_logons(std::string_view job, const ShareDone& on_progress) {
  auto [history, calendar, now, wanted, kept] =
      unsealed<std::tuple<History, Calendar, Time, WantedModels, std::optional<TrainedBamboo>>>(job_format, job);
  // A desktop of which nothing is known yet must not so much as shift the others' random draws.
  std::erase_if(history, [](const DesktopHistory& desktop) { return desktop.observed.empty(); });
  return sealed(models_format, train_logon_models(history, calendar, now, wanted, std::move(kept), on_progress));
}

LogonModels read_logon_models(std::string_view bytes) { return unsealed<LogonModels>(models_format, bytes); }
PlannerMemory read_planner_memory(std::string_view bytes) { return unsealed<PlannerMemory>(memory_format, bytes); }
std::string write_planner_memory(const PlannerMemory& memory) { return sealed(memory_format, memory); }

}  // namespace rouse
