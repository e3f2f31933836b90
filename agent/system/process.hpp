#pragma once

#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

struct ProcessCall {
  std::vector<std::string> arguments;    // the first is looked up on PATH; no shell is involved
  std::vector<std::string> environment;  // "NAME=value", besides ours
  std::string input;
  Millis deadline = 30s;
  std::size_t output_limit_bytes = 16 << 20;
};

struct ProcessResult {
  int status = 0;  // 128 plus the signal, if one ended it
  std::string output;
  std::string errors;  // the last line of standard error
};

// Blocks. Throws if the program cannot be run or writes too much, and at the deadline, after killing its process group.
ProcessResult run_process(const ProcessCall& call);

}  // namespace rouse
