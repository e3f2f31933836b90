#include <fmt/core.h>

#include <boost/json.hpp>

#include "agent/daemon/host/view.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

namespace json = boost::json;

json::value number_or_null(std::optional<double> number) { return number ? json::value(*number) : json::value(); }

const char* learner_title(const HostView& view) { return name_of(view.judge.recipe().learner, state_learner_titles); }

std::string why_not_the_model(const HostView& view) {
  const HostScore score = view.judge.score();
  const char* title = learner_title(view);
  const char* state = name_of(view.judge.model_state(), host_state_names);
  switch (view.verdict.basis) {
    case HostBasis::no_model: return fmt::format("{} is not trained yet", title);
    case HostBasis::no_readings: return fmt::format("{} lacks three samples in a row", title);
    case HostBasis::unseen_state: return fmt::format("{} says {}, but has hardly met the probe's state", title, state);
    default:
      return fmt::format("{} says {}, but was right on {} of the last {} probes, and the probe before on {}", title,
                         state, score.model_right, score.probes, score.last_probe_right);
  }
}

std::string host_summary(const HostView& view) {
  const char* state = name_of(view.verdict.state, host_state_names);
  if (view.verdict.state == HostState::unknown) {
    return fmt::format("The host's state is unknown: there is no recent probe, and {}.", why_not_the_model(view));
  }
  if (view.verdict.basis != HostBasis::model) {
    return fmt::format("The host is {} by its last probe, which took {:.0f} ms; {}.", state,
                       1000 * view.judge.probes().back().second.task_seconds(), why_not_the_model(view));
  }
  const HostScore score = view.judge.score();
  return fmt::format(
      "The host is {} by {}, trained on {} of its own probes{}.", state, learner_title(view),
      view.judge.model()->example_count(),
      score.probes == 0 ? "" : fmt::format(" and right on {} of the last {}", score.model_right, score.probes));
}

json::value model_json(const HostView& view) {
  const auto& model = view.judge.model();
  if (!model) return nullptr;
  const HostScore score = view.judge.score();
  const auto share = [&](int right) {
    return score.probes == 0 ? json::value() : json::value(1.0 * right / score.probes);
  };
  return json::object{{"name", name_of(model->recipe.learner, state_learner_names)},
                      {"state", name_of(view.judge.model_state(), host_state_names)},
                      {"trained_at", format_utc(model->trained_at)},
                      {"examples", model->example_count()},
                      {"scored_probes", score.probes},
                      {"accuracy", share(score.model_right)},
                      {"last_probe_accuracy", share(score.last_probe_right)}};
}

json::value sample_json(const Sample* sample) {
  if (sample == nullptr) return nullptr;
  json::object readings{{"at", format_utc(sample->time)}};
  for (std::size_t index = 0; index < reading_count; ++index) {
    readings[reading_names[index].name] = number_or_null(sample->readings[index]);
  }
  return readings;
}

json::value probe_json(const HostJudge& judge) {
  if (judge.probes().empty()) return nullptr;
  const auto& [time, times] = judge.probes().back();
  return json::object{{"at", format_utc(time)},
                      {"state", name_of(judge.state_of(times), host_state_names)},
                      {"task_seconds", times.task_seconds()},
                      {"small_seconds", times.small_seconds},
                      {"large_seconds", times.large_seconds},
                      {"idle_seconds", judge.idle_seconds()},
                      {"busy_seconds", judge.bounds().front()},
                      {"overloaded_seconds", judge.bounds().back()},
                      {"yardstick", judge.recipe().yardstick}};
}

json::value column_json(const auto& points, auto field) {
  json::array column;
  column.reserve(points.size());
  for (const auto& point : points) column.emplace_back(field(point));
  return column;
}

// In columns, which take a fraction of the time and the bytes that an object a point would.
json::value series_json(const HostView& view) {
  const auto& load = view.load;
  const auto& probes = view.judge.probes();
  const auto shares = [&](std::optional<double> LoadPoint::* share) {
    return column_json(load, [&](const LoadPoint& point) { return number_or_null(point.*share); });
  };
  return json::object{
      {"samples",
       json::object{
           {"unix_time", column_json(load, [](const auto& point) { return point.time.time_since_epoch().count(); })},
           {"cpu_busy_ratio", shares(&LoadPoint::cpu_busy)},
           {"memory_used_ratio", shares(&LoadPoint::memory_used)},
           {"disk_busy_ratio", shares(&LoadPoint::disk_busy)},
           {"state", column_json(load, [](const auto& point) { return name_of(point.state, host_state_names); })}}},
      {"probes",
       json::object{
           {"unix_time", column_json(probes, [](const auto& probe) { return probe.first.time_since_epoch().count(); })},
           {"task_seconds", column_json(probes, [](const auto& probe) { return probe.second.task_seconds(); })}}}};
}

}  // namespace

json::object host_report(const HostView& view) {
  const bool by_model = view.verdict.basis == HostBasis::model;
  json::object failing;
  for (const HostJob* job : view.jobs) {
    if (job->trouble) failing[job->name] = printable(*job->trouble);
  }
  if (view.training_trouble) failing["training"] = printable(*view.training_trouble);
  json::object report{{"state", name_of(view.verdict.state, host_state_names)}, {"summary", host_summary(view)}};
  report["decided_by"] = by_model ? name_of(view.judge.recipe().learner, state_learner_names)
                         : view.verdict.state == HostState::unknown ? "nothing"
                                                                    : "last probe";
  report["model"] = model_json(view);
  report["probe"] = probe_json(view.judge);
  report["sample"] = sample_json(view.sample);
  report["series"] = series_json(view);
  report["failing"] = std::move(failing);
  return report;
}

}  // namespace rouse
