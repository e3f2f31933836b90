#include <fmt/format.h>

#include "agent/cli/evaluation/commands.hpp"
#include "agent/config/units.hpp"
#include "models/logon/generator/generator.hpp"

namespace rouse {
namespace {

constexpr int most_generated_user_weeks = 250'000;

int run_generate(const Arguments& arguments) {
  const auto count = [&](const char* option, int most) {
    return arguments.get(option, [&](const std::string& text) { return parse_count(text, 1, most); });
  };
  const auto shape = [](const std::string& text) { return parse_enum<PoolShape>(text, pool_shape_names); };
  const GeneratedPool pool{arguments.get("--shape", shape).value_or(PoolShape::office), count("--users", 10'000),
                           arguments.get("--timezone", Zone::named).value_or(Zone::of_host()),
                           static_cast<std::uint64_t>(seed_from(arguments))};
  const std::chrono::weeks weeks{count("--weeks", 520).value_or(28)};
  if (pool.users.value_or(1) * weeks.count() > most_generated_user_weeks) {
    throw BadInput(fmt::format("--users times --weeks may be at most {}", most_generated_user_weeks));
  }
  // A fixed day, so that the same command always prints the same log.
  const Day first = arguments.get("--from", parse_day).value_or(Day{std::chrono::January / 5 / 2026});
  const Interval period{pool.zone.at(first), pool.zone.at(first + weeks)};

  fmt::print("desktop,user,logon,logoff\n");
  for (const Session& session : generate_sessions(pool, period)) {
    fmt::print("{},{},{},{}\n", session.desktop, session.user, pool.zone.format_iso(session.logon),
               pool.zone.format_iso(std::min(session.logoff, period.to)));
  }
  return 0;
}

}  // namespace

Command generate_command() {
  using enum Option::Kind;
  return {"generate",
          "Print a log of generated users, as CSV",
          {{"--shape", fmt::format("{}; default: office", fmt::join(pool_shape_names, ", ")), value, "NAME"},
           {"--users", "How many; default: the shape's own number", value, "N"},
           {"--from", "The first day; default: 2026-01-05", value, "DAY"},
           {"--weeks", "The length of the log; default: 28", value, "N"},
           {"--timezone", "The users' time zone; default: this host's", value, "ZONE"},
           {"--seed", "Another seed gives other users; default: 1", value, "N"}},
          run_generate};
}

}  // namespace rouse
