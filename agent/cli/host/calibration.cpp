#include "agent/cli/host/calibration.hpp"

#include "agent/cli/host/load_generator.hpp"
#include "collectors/host/sampler.hpp"
#include "collectors/probes/probe.hpp"

namespace rouse {
namespace {

// The load changes at this share of the samples, so that a mix lasts four probes on average.
constexpr double load_change_chance = 1.0 / 12;

// A tenth of the available memory, and no file on a disk that is nearly full.
LoadLimits limits_for(const LoadRecording& calibration, const Sample& sample) {
  const bool has_room = sample[Reading::state_disk_free] > 16.0 * LoadGenerator::file_bytes;
  return {calibration.jobs, static_cast<std::int64_t>(sample[Reading::memory_available].value_or(0) / 10),
          has_room ? calibration.paths.state_dir : ""};
}

}  // namespace

std::vector<LabelledProbe> record_under_load(const LoadRecording& calibration,
                                             const std::function<bool(double)>& go_on) {
  HostSampler sampler{calibration.paths};
  const Now start = read_clocks();
  LoadGenerator load{limits_for(calibration, sampler.take(start))};
  std::mt19937 random{calibration.seed};
  std::vector<LabelledProbe> probes;
  const auto share_done = [&] {
    return in_seconds(read_clocks().uptime - start.uptime) / in_seconds(calibration.length);
  };
  while (share_done() < 1 && go_on(share_done())) {
    ProbeInputs inputs{};
    for (std::size_t count = 0; count < samples_per_probe; ++count) {
      if (std::bernoulli_distribution{load_change_chance}(random)) load.change(random);
      std::this_thread::sleep_for(calibration.probe_interval / samples_per_probe);
      shift_in(inputs, sampler.take(read_clocks()));
    }
    probes.push_back({read_clocks().time, run_probe(), inputs});
  }
  return probes;
}

}  // namespace rouse
