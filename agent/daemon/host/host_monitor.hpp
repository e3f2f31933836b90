#pragma once

#include <boost/json/fwd.hpp>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "agent/config/host_settings.hpp"
#include "collectors/probes/probe.hpp"
#include "models/values/host_load.hpp"

namespace rouse {

class Exposition;
class Runtime;
class Store;

// What the host is measured with. Tests put captured files and a scripted probe here.
struct HostInstruments {
  std::filesystem::path proc = "/proc";
  std::function<ProbeTimes()> probe = run_probe;
};

// Samples and probes the host on its own timers, stores both, and keeps a model of the host's state trained.
class HostMonitor {
 public:
  HostMonitor(Runtime& runtime, Store& store, const HostSettings& settings, HostInstruments instruments = {});
  ~HostMonitor();

  void configure(const HostSettings& settings);
  void train_now();

  HostLoad load() const;
  // For `rouse status` and /api/v1/host. It has at least "state" and "summary", a sentence.
  boost::json::object report() const;
  void expose(Exposition& metrics) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Runs in the training process, as the trainer "host".
std::string train_host(std::string_view job);

}  // namespace rouse
