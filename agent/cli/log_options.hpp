#pragma once

// The options of every command that reads logs of logons.

#include "agent/cli/command.hpp"
#include "collectors/importers/read_log.hpp"

namespace rouse {

// FILE..., --timezone, --date-order, --columns, --map and --desktop, followed by the command's own options.
std::vector<Option> with_log_options(const std::vector<Option>& own);

// Reads the files. SessionLog::zone is --timezone, or else `usual_zone`.
SessionLog log_from(const Arguments& arguments, const Zone& usual_zone = Zone::of_host());

// What was read, merged and left out, and why, as lines for a terminal.
std::string describe_log(const SessionLog& log);

// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace rouse
