#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

enum class Reading {
  cpu_user,
  cpu_system,
  cpu_idle,
  cpu_iowait,
  cpu_steal,
  context_switches,
  runnable,
  blocked,
  memory_used,
  swap_used,
  swapped_pages,
  page_faults,
  major_faults,
  disk_read,
  disk_written,
  disk_busy,
  pressure_cpu,
  pressure_memory,
  pressure_io,
  // Levels, which drift and so are no inputs of the model:
  memory_available,
  memory_total,
  huge_pages_free,
  state_disk_free,
};
inline constexpr std::size_t input_reading_count = static_cast<std::size_t>(Reading::memory_available);
inline constexpr std::size_t reading_count = static_cast<std::size_t>(Reading::state_disk_free) + 1;

struct ReadingName {
  const char* name;  // in the database, the API and the metrics
  const char* meaning;
};
extern const std::array<ReadingName, reading_count> reading_names;

// The host at one moment. Rates and shares of time cover the interval since the sample before.
struct Sample {
  Time time;
  std::array<std::optional<double>, reading_count> readings;

  std::optional<double>& operator[](Reading reading) { return readings[static_cast<std::size_t>(reading)]; }
  std::optional<double> operator[](Reading reading) const { return readings[static_cast<std::size_t>(reading)]; }
};

// How long the two baseline tasks took.
struct ProbeTimes {
  double small_seconds = 0;
  double large_seconds = 0;
  double cpu_seconds = 0;  // both tasks, without the time spent waiting for a core

  double task_seconds() const { return small_seconds + large_seconds; }
};

inline constexpr std::size_t samples_per_probe = 3;
inline constexpr std::size_t probe_input_count = samples_per_probe * input_reading_count;

// The input readings of consecutive samples, oldest first, with NaN for an absent one.
using ProbeInputs = std::array<float, probe_input_count>;

// A probe and the samples just before it: one example for the model.
struct LabelledProbe {
  Time time;
  ProbeTimes times;
  ProbeInputs inputs{};
};

// Appends a sample to the inputs, and drops the oldest.
void shift_in(ProbeInputs& inputs, const Sample& sample);

// "cpu_user_ratio_3" to "pressure_io_ratio_1", where _3 is the oldest.
std::vector<std::string> probe_input_names();

}  // namespace rouse
