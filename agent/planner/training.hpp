#pragma once

// When to train, and the bytes that go to the training process and come back.

#include "agent/planner/planner.hpp"
#include "agent/planner/ready_control.hpp"
#include "agent/planner/start_times.hpp"
#include "models/logon/blend/logon_models.hpp"

namespace rouse {

// No model is trained until the pool has this much.
inline constexpr Duration least_history = std::chrono::days{7};
inline constexpr int least_logons = 20;

WantedModels models_wanted(const Pool& pool);
bool has_enough_history(const Pool& pool);
std::optional<std::string> training_job_for(const Pool& pool, const std::optional<LogonModels>& models, bool forced);

// What the planner learns outside training.
struct PlannerMemory {
  ReadyControl control;
  StartTimes start_times;

  void serialize(auto& archive) { archive(control, start_times); }
};

// The readers throw std::runtime_error for bytes that are damaged or of another version.
LogonModels read_logon_models(std::string_view bytes);
PlannerMemory read_planner_memory(std::string_view bytes);
std::string write_planner_memory(const PlannerMemory& memory);

}  // namespace rouse
