#pragma once

#include <initializer_list>

#include "agent/api/http/message.hpp"
#include "agent/cli/command.hpp"
#include "models/values/time.hpp"

namespace rouse {

// That a wake request may ask to wait for its desktop.
inline constexpr Duration longest_wake_wait = 15min;

// A request's query and the members of its JSON body, as text. Throws BadInput for a name that is not known.
Arguments parameters_of(const Request& request, std::initializer_list<std::string> known);

}  // namespace rouse
