#include "agent/api/exposition.hpp"
#include "agent/daemon/host/view.hpp"

namespace rouse {
namespace {

void expose_readings(const Sample& sample, Exposition& metrics) {
  for (std::size_t index = 0; index < reading_count; ++index) {
    const auto& [name, meaning] = reading_names[index];
    if (const auto value = sample.readings[index])
      metrics.gauge(std::string{"rouse_host_"} + name, meaning).add(*value);
  }
}

void expose_collectors(const std::vector<const HostJob*>& jobs, Exposition& metrics) {
  metrics.gauge("rouse_host_collector_success", "Whether a collector of the host's readings last succeeded.");
  for (const HostJob* job : jobs) metrics.add(job->trouble ? 0 : 1, {{"collector", job->name}});
  metrics.gauge("rouse_host_collector_duration_seconds", "How long it last took, to the millisecond.");
  for (const HostJob* job : jobs) metrics.add(in_seconds(job->took), {{"collector", job->name}});
}

void expose_probe(const HostJudge& judge, Exposition& metrics) {
  const ProbeTimes& times = judge.probes().back().second;
  metrics.gauge("rouse_host_probe_seconds", "How long each baseline task last took.")
      .add(times.small_seconds, {{"task", "small"}})
      .add(times.large_seconds, {{"task", "large"}});
  metrics.gauge("rouse_host_probe_idle_seconds", "How long both take on the idle host.").add(judge.idle_seconds());
}

void expose_live_model(const HostJudge& judge, Exposition& metrics) {
  metrics.gauge("rouse_host_model_trained_timestamp_seconds", "When the model of the host's state was trained.")
      .add(static_cast<double>(judge.model()->trained_at.time_since_epoch().count()));
  metrics.gauge("rouse_host_model_examples", "The probes that it learned from.").add(judge.model()->example_count());
  const HostScore score = judge.score();
  if (score.probes == 0) return;
  metrics.gauge("rouse_host_accuracy_ratio", "The share of the latest probes whose state a guide foretold.")
      .add(1.0 * score.model_right / score.probes, {{"guide", "model"}})
      .add(1.0 * score.last_probe_right / score.probes, {{"guide", "last_probe"}});
}

}  // namespace

void expose_host(const HostView& view, Exposition& metrics) {
  metrics.gauge("rouse_host_state", "1 for the state that the host is in.");
  for (std::size_t state = 0; state < host_state_names.size(); ++state) {
    metrics.add(static_cast<HostState>(state) == view.verdict.state ? 1 : 0, {{"state", host_state_names[state]}});
  }
  metrics.gauge("rouse_host_model_in_use", "1 if the model gives that state, and 0 if the last probe does.")
      .add(view.verdict.basis == HostBasis::model ? 1 : 0);
  metrics.counter("rouse_host_trainings_total", "Models of the host's state trained.").add(view.trainings);
  expose_collectors(view.jobs, metrics);
  if (view.sample != nullptr) expose_readings(*view.sample, metrics);
  if (!view.judge.probes().empty()) expose_probe(view.judge, metrics);
  if (view.judge.model()) expose_live_model(view.judge, metrics);
}

}  // namespace rouse
