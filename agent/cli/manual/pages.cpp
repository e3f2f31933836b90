#include <fmt/core.h>

#include <sstream>

#include "agent/cli/manual/manual.hpp"

namespace rouse {
namespace {

// Plain text as roff, with Markdown's `code` in bold.
std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  bool in_code = false;
  for (const char letter : text) {
    if (letter == '`') {
      out += (in_code = !in_code) ? "\\fB" : "\\fR";
    } else {
      out += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
    }
  }
  return out;
}

std::string option_term(const Option& option) {
  if (is_positional(option)) return "\\fI" + roff(option.name) + (is_repeatable(option) ? "\\fR..." : "\\fR");
  const std::string name = "\\fB" + roff(option.name) + "\\fR";
  return option.placeholder.empty() ? name : name + " \\fI" + roff(option.placeholder) + "\\fR";
}

std::string command_section(const Command& command) {
  std::string usage;
  std::string entries;
  for (const Option& option : command.options) {
    const std::string term = option_term(option);
    if (is_positional(option) || is_required(option)) usage += is_required(option) ? " " + term : " [" + term + "]";
    entries += fmt::format(".TP\n{}\n{}\n", term, roff(option.help));
  }
  return fmt::format(".SS rouse {}{}\n{}.\n{}", roff(command.name), usage, roff(command.summary), entries);
}

// From a row "| `key` | `default` | meaning |".
std::string setting_entry(std::string_view row) {
  const auto take_cell = [&] {
    const std::string_view cell = row.substr(0, row.find(" | "));
    row.remove_prefix(cell.size() + 3);
    return roff(cell);
  };
  row = row.substr(2, row.size() - 4);
  const std::string key = take_cell();
  const std::string initial = take_cell();
  return fmt::format(".TP\n{}{}\n{}\n", key, initial.empty() ? "" : " (default " + initial + ")", roff(row));
}

std::string title_line(const char* name, int section) {
  return fmt::format(".TH {} {} \"\" \"Rouse " ROUSE_VERSION "\"\n.nh\n.ad l\n", name, section);
}

}  // namespace

std::string commands_page(const std::vector<Command>& commands) {
  std::string page = title_line("ROUSE", 1) + R"(.SH NAME
rouse \- sleep idle virtual desktops, and wake them before their users return
.SH SYNOPSIS
.B rouse
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
Rouse runs beside the hypervisor on a host of dedicated virtual desktops.
It saves a desktop to disk while its user is away, and has it running again just before they return.
It starts in \fBobserve\fR mode, in which it stops nothing and reports what it would have saved.
The commands that talk to the daemon need root.
.SH COMMANDS
)";
  for (const Command& command : commands) page += command_section(command);
  return page + R"(.SH EXIT STATUS
0 on success, 1 on failure, and 2 on bad input.
.SH FILES
.TP
.I )" ROUSE_CONFIG_FILE R"(
The settings.
.TP
.I /var/lib/rouse
The database, the API tokens and the control socket.
.SH SEE ALSO
.BR rouse.yaml (5)
)";
}

std::string settings_page(const std::string& reference) {
  std::string page = title_line("ROUSE.YAML", 5) + R"(.SH NAME
rouse.yaml \- the settings of Rouse
.SH SYNOPSIS
.I )" ROUSE_CONFIG_FILE R"(
.SH DESCRIPTION
A YAML file.
Each dot in a key below is one level of nesting.
\fBdesktops\fR is a list whose entries each \fBmatch\fR a name or a pattern; the first that matches applies.
After an edit, run \fBrouse check\fR and then \fBsystemctl reload rouse\fR.
.SH SETTINGS
)";
  std::istringstream lines{reference};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("## ")) page += ".SS " + roff(line.substr(3)) + "\n";
    if (line.starts_with("| `")) page += setting_entry(line);
  }
  return page + ".SH SEE ALSO\n.BR rouse (1)\n";
}

}  // namespace rouse
