#include "agent/daemon/host/sampling.hpp"

#include <spdlog/spdlog.h>

namespace rouse {

void HostJob::run(Runtime& runtime, Millis deadline, std::function<void()> work, std::function<void(bool)> done) {
  if (*running_) return done(false);
  runtime.run(
      Lane::host, deadline,
      [running = running_, work = std::move(work)] {
        *running = true;
        const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> returned{
            running.get(), [](std::atomic<bool>* flag) { *flag = false; }};
        work();
      },
      [this, &runtime, start = runtime.now().uptime, done = std::move(done)](const Failure& failure) {
        took = runtime.now().uptime - start;
        note(failure);
        done(!failure);
      });
}

void HostJob::note(const Failure& failure) {
  if (failure && !trouble) spdlog::warn("The host's {} collector failed: {}", name, *failure);
  if (!failure && trouble) spdlog::info("The host's {} collector works again", name);
  trouble = failure;
  tried = true;
}

HostSampling::HostSampling(Runtime& runtime) : runtime_(runtime) {
  for (const HostCollector& collector : host_collectors()) sources_.push_back({collector});
}

void HostSampling::take(const HostPaths& paths, std::function<void(const Sample&)> done) {
  constexpr Millis deadline = 2s;
  sample_ = {runtime_.now().time};
  awaited_ = sources_.size();
  for (Source& source : sources_) {
    auto values = std::make_shared<ProcValues>();
    source.job.run(
        runtime_, deadline, [values, paths, read = source.collector.read] { *values = read(paths); },
        [this, &source, values, done](bool succeeded) {
          HostCounters counters;
          if (succeeded) {
            counters = {runtime_.now().uptime, std::move(*values)};
            source.collector.add_readings(source.counters, counters, sample_);
          }
          source.counters = std::move(counters);
          if (--awaited_ == 0) done(sample_);
        });
  }
}

}  // namespace rouse
