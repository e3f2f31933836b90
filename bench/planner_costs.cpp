// What the planner costs the daemon, on a generated office with 24 weeks of history.
//
//   bench_planner_costs DESKTOPS [FORECAST]

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/json.hpp>
#include <ctime>

#include "agent/planner/planner.hpp"
#include "models/logon/generator/generator.hpp"

namespace rouse {
namespace {

double cpu_ms(const auto& work) {
  const std::clock_t start = std::clock();
  work();
  return 1000. * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double heap_mib() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / (1 << 20); }

void run(int size, Forecaster forecaster) {
  const Time start = Zone{}.at(parse_day("2026-06-22"));
  Settings settings = default_settings();
  settings.common.forecast.forecaster = forecaster;
  History history = generate_history({PoolShape::office, size}, {start - std::chrono::weeks{24}, start});
  for (DesktopHistory& desktop : history) desktop.in_session = false;  // idle desktops are the costly ones
  const std::vector<const DesktopSettings*> desktops(history.size(), &settings.common);
  Pool pool{settings, history, desktops, start};
  Planner planner;
  std::string job;
  std::string models;
  fmt::print("training job: {:.1f} ms\n", cpu_ms([&] { job = planner.training_job(pool, true).value(); }));
  const double training = cpu_ms([&] { models = train_logons(job); });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("training: {:.1f} s, peak {} MiB, models {} KiB\n", training / 1000, usage.ru_maxrss >> 10,
             models.size() >> 10);

  const double heap_before = heap_mib();
  fmt::print("adopt: {:.1f} ms\n", cpu_ms([&] { planner.adopt(models); }));
  const auto plan = [&] { planner.plan(pool); };
  fmt::print("first plan: {:.1f} ms\n", cpu_ms(plan));
  std::vector<double> steps;
  double heap_most = 0;
  for (pool.now += 10min; pool.now <= start + 25h; pool.now += 10min) {
    for (DesktopHistory& desktop : history) desktop.observed.back().to = pool.now;
    steps.push_back(cpu_ms(plan));
    heap_most = std::max(heap_most, heap_mib());
  }
  std::ranges::sort(steps);
  fmt::print("a new step: median {:.2f} ms, longest {:.1f} ms\n", steps[steps.size() / 2], steps.back());
  plan();
  fmt::print("any other pass: {:.3f} ms\n", cpu_ms([&] {
                                              for (int pass = 0; pass < 100; ++pass) plan();
                                            }) / 100);
  fmt::print("status: {:.2f} ms; session forecast: {:.1f} ms\n", cpu_ms([&] { planner.status(pool); }),
             cpu_ms([&] { planner.session_forecast(pool); }));
  fmt::print("memory with models: {:.1f} MiB at most\n", heap_most - heap_before);
}

}  // namespace
}  // namespace rouse

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: bench_planner_costs DESKTOPS [FORECAST]");
  rouse::run(rouse::parse_count(argv[1], 1, 10000),
             rouse::parse_enum<rouse::Forecaster>(argc > 2 ? argv[2] : "blend", rouse::forecaster_names));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
