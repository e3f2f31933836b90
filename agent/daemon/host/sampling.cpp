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

void HostSampling::take(HostPaths paths, std::function<void(const Sample&)> done) {
  paths_ = std::move(paths);
  done_ = std::move(done);
  sample_ = {runtime_.now().time};
  ask(0);
}

void HostSampling::ask(std::size_t index) {
  constexpr Millis deadline = 2s;
  if (index == sources_.size()) return done_(sample_);
  Source& source = sources_[index];
  auto values = std::make_shared<ProcValues>();
  source.job.run(
      runtime_, deadline, [values, paths = paths_, read = source.collector.read] { *values = read(paths); },
      [this, &source, index, values](bool succeeded) {
        HostCounters counters;
        if (succeeded) {
          counters = {runtime_.now().uptime, std::move(*values)};
          source.collector.add_readings(source.counters, counters, sample_);
        }
        source.counters = std::move(counters);
        ask(index + 1);
      });
}

}  // namespace rouse
