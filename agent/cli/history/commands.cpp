#include "agent/cli/history/commands.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "agent/cli/log_options.hpp"
#include "agent/cli/state_options.hpp"
#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"
#include "storage/forget.hpp"

namespace rouse {
namespace {

int run_forget(const Arguments& arguments) {
  const std::string account = account_of(*arguments.text("USER"));
  if (account.empty()) throw BadInput("USER: the name is empty");
  Database database = open_database(settings_for(arguments).state_dir, IfMissing::refuse);
  const Forgotten forgotten = forget_user(database, [&](std::string_view user) { return account_of(user) == account; });
  if (arguments.has(json_option.name)) {
    fmt::print("{}\n", boost::json::serialize(boost::json::object{{"sessions", forgotten.sessions},
                                                                  {"nameless_sessions", forgotten.nameless_sessions},
                                                                  {"desktops", forgotten.desktops}}));
    return 0;
  }
  if (forgotten.sessions == 0) {
    fmt::print("Nothing was erased: the history holds no session of {}.\n", excerpt(account));
    return 0;
  }
  fmt::print("Erased {} on {}, and the models learned from logons, which the daemon trains again.\n",
             counted(forgotten.sessions, "session"), counted(forgotten.desktops, "desktop"));
  if (forgotten.nameless_sessions > 0) {
    fmt::print("Also erased {} without a name, on desktops that had no other user.\n",
               counted(forgotten.nameless_sessions, "session"));
  }
  if (forgotten.nameless_kept > 0) {
    fmt::print("Kept {} without a name, on desktops where those outnumber this user's.\n",
               counted(forgotten.nameless_kept, "session"));
  }
  fmt::print("Backups and exports made earlier still hold this user.\n");
  return 0;
}

int run_backup(const Arguments& arguments) {
  const std::string target = *arguments.text("FILE");
  Database database = open_database(settings_for(arguments).state_dir, IfMissing::refuse);
  back_up(database, std::filesystem::absolute(target));
  fmt::print("Wrote {}. To restore it, stop the daemon, remove {}*, and copy the backup there.\n", printable(target),
             printable(database.getFilename()));
  return 0;
}

}  // namespace

std::vector<Command> history_commands() {
  using enum Option::Kind;
  return {
      {"import", "Learn from logs of past logons, or from another host's backup",
       with_log_options(
           {{"--only", "Only this desktop; may be repeated", list, "NAME"}, config_option, state_option, json_option}),
       run_import},
      {"export",
       "Print the history of sessions as CSV, in UTC",
       {{"--desktop", "Only this desktop; may be repeated", list, "NAME"}, config_option, state_option},
       run_export},
      {"forget",
       "Erase a user from the history and the models",
       {{"USER", "The account, with or without its domain", required, "NAME"},
        config_option,
        state_option,
        json_option},
       run_forget},
      {"backup",
       "Copy the database, while the daemon runs or not",
       {{"FILE", "The new file to write", required, "FILE"}, config_option, state_option},
       run_backup},
  };
}

}  // namespace rouse
