#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

// `rouse train`: trains on the stored history now, and tells the daemon if there is one.
int train_models(const Arguments& arguments);

// The daemon's training process: a job on standard input becomes a model on standard output.
int run_training_job(const Arguments& arguments);

}  // namespace rouse
