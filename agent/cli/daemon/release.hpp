#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

// Safety rule 9. With no daemon running it runs one of its own for as long as this takes.
int release_desktops(const Arguments& arguments);

}  // namespace rouse
