#pragma once

namespace rouse {

// Sends spdlog to standard error: with a priority and no time for the journal, and with a time for a person.
void start_logging(bool verbose);

}  // namespace rouse
