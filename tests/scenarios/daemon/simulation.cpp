#include "tests/scenarios/daemon/simulation.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "models/values/text.hpp"

namespace rouse::test {
namespace {

Settings simulated_settings(const std::string& yaml) {
  std::string text = yaml + "\n";
  for (const std::string line : {"mode: enforce", "timezone: UTC", "wake: {via: [api]}", "backups: none",
                                 "desktops: ['*']", "policy.forecast: timeout", "policy.timeout: 0s"}) {
    if (("\n" + yaml).find("\n" + line.substr(0, line.find(' '))) == std::string::npos) text += line + "\n";
  }
  return parse_settings(text, "simulation.yaml");
}

}  // namespace

Simulation::Simulation(const std::vector<std::string>& names, const std::string& yaml, Time start_at)
    : runtime(start_at), hypervisor(std::make_shared<SimHypervisor>(runtime)), settings(simulated_settings(yaml)) {
  spdlog::set_level(std::getenv("ROUSE_SIMULATION_LOG") != nullptr ? spdlog::level::debug : spdlog::level::off);
  database = std::make_shared<Database>(open_database(folder_.path(), IfMissing::create));
  // Crashes here are of the process, which a commit outlives without reaching the disk.
  database->exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE");
  runtime.latency = [](Lane) { return 2ms; };
  runtime.trainer = [](const std::string&, const std::string& job) { return train_logons(job); };
  for (const std::string& name : names) hypervisor->guests.push_back({.name = name});
  start();
}

void Simulation::start() {
  core = std::make_unique<Core>(settings, Core::Ports{.runtime = runtime,
                                                      .database = database,
                                                      .make_driver =
                                                          [this](DriverEvents events) {
                                                            hypervisor->events = std::move(events);
                                                            return hypervisor;
                                                          },
                                                      .host_load = [this] { return load; }});
}

void Simulation::crash() {
  runtime.drop_everything();
  hypervisor->events = {};
  core.reset();
}

void Simulation::reload(const std::string& yaml) {
  settings = simulated_settings(yaml);
  if (core) core->configure(settings);
}

SimGuest& Simulation::guest(const std::string& name) {
  return *std::ranges::find(hypervisor->guests, name, &SimGuest::name);
}

std::string Simulation::cause(const std::string& name) const {
  return name_of(desktop(name)->decision.cause, cause_names);
}

bool Simulation::has_alert(AlertKind kind) const {
  return std::ranges::any_of(core->context().journal.alerts(),
                             [kind](const auto& entry) { return entry.first.second == kind; });
}

void Simulation::visit_all() {
  for (SimGuest& one : hypervisor->guests) one.logged_on = {"user1"};
  run(1min);
  for (SimGuest& one : hypervisor->guests) one.logged_on.clear();
}

void Simulation::push(const std::string& name, Source source, Presence presence, Duration lease) {
  const Uptime at = runtime.now().uptime;
  if (const DesktopPtr target = core ? desktop(name) : nullptr) {
    report_presence(*core, target, source, {presence, guest(name).logged_on, at, at + lease});
  }
}

}  // namespace rouse::test
