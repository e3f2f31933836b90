#pragma once

#include <string>

#include "models/values/sample.hpp"

namespace rouse {

// Times the two baseline tasks, each a matrix product and a pseudoinverse, on the calling thread and at its priority.
// The work is the same every time, and all of its memory goes back to the system.
ProbeTimes run_probe();

// Names the tasks, the build and the CPU. Times from different yardsticks cannot be compared.
std::string probe_yardstick();

}  // namespace rouse
