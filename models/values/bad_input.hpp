#pragma once

#include <stdexcept>

namespace rouse {

// Something the user gave us is wrong. The message names the place and the cause, and the command exits with 2.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rouse
