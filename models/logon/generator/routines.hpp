#pragma once

#include <vector>

#include "models/logon/generator/generator.hpp"

namespace rouse {

// How one generated user behaves. Times are in hours.
struct Routine {
  std::uint8_t days = 0b0011111;  // on which they usually come; bit 0 is Monday
  double attendance = 0.95;       // the chance that they come on such a day
  double other_days = 0.02;       // and on any other
  double leave = 0.08;            // the chance that a week is taken off
  double arrival = 8.5;           // after local midnight
  double spread = 0.25;           // of each logon: a standard deviation
  double sessions = 1;            // on a day they come; 1.7 is a second session on 70% of days
  double length = 8;              // of a session, on average
  double pause = 0.75;            // between sessions, on average
};

std::vector<Routine> routines_of(const GeneratedPool& pool);

}  // namespace rouse
