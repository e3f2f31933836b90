#include "agent/cli/daemon/reports.hpp"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "agent/cli/terminal.hpp"
#include "models/values/text.hpp"
#include "models/values/zone.hpp"

namespace rouse {
namespace {

using boost::json::value;

std::string text_at(const value& object, const char* key) { return printable(object.at(key).as_string()); }
double number_at(const value& object, const char* key) { return object.at(key).to_number<double>(); }

std::string time_at(const value& object, const char* key) {
  Time time;
  cctz::parse("%Y-%m-%dT%H:%M:%SZ", text_at(object, key), cctz::utc_time_zone(), &time);
  return Zone::of_host().format_short(time);
}

std::string hours(double amount) { return fmt::format("{:.{}f} h", amount, amount < 10 ? 2 : amount < 100 ? 1 : 0); }

std::string counts_line(const value& counts) {
  std::string line = fmt::format("{}, {} in use", number_at(counts, "total"), number_at(counts, "in_use"));
  std::vector<std::string> powers;
  for (const char* power : {"running", "asleep", "starting", "stopping", "off", "paused", "unknown"}) {
    if (number_at(counts, power) > 0) powers.push_back(fmt::format("{} {}", number_at(counts, power), power));
  }
  if (!powers.empty()) line += fmt::format(": {}", fmt::join(powers, ", "));
  if (const double others = number_at(counts, "not_selected"); others > 0) {
    line += fmt::format(" (and {} that the settings do not select)", others);
  }
  return line;
}

void add_savings(Table& lines, const value& savings) {
  const bool hypothetical = savings.at("hypothetical").as_bool();
  std::string saved = fmt::format("{} of {}, and {:.1f} GiB-hours of memory", hours(number_at(savings, "hours_saved")),
                                  hours(number_at(savings, "desktop_hours")), number_at(savings, "gib_hours_saved"));
  if (!savings.at("money_saved").is_null()) {
    saved += trimmed(fmt::format(", worth {:.2f} {}", number_at(savings, "money_saved"), text_at(savings, "currency")));
  }
  lines.push_back({hypothetical ? "Would have saved" : "Saved",
                   saved + fmt::format(", in the last {} days", number_at(savings, "days"))});
  lines.push_back({hypothetical ? "Ready rate would be" : "Ready rate",
                   savings.at("ready_rate").is_null()
                       ? "no logons yet"
                       : fmt::format("{:.1f}% of {} logons (asked for: {:g}%)", 100 * number_at(savings, "ready_rate"),
                                     number_at(savings, "logons"), 100 * number_at(savings, "ready_target"))});
  std::vector<std::pair<double, std::string>> causes;
  for (const auto& cause : savings.at("hours_not_saved").as_object())
    causes.emplace_back(cause.value().to_number<double>(), cause.key());
  std::ranges::sort(causes, std::greater{});
  std::vector<std::string> parts;
  for (const auto& [amount, cause] : causes) {
    if (amount >= 0.005) parts.push_back(fmt::format("{} {}", cause, hours(amount)));
  }
  if (!parts.empty()) lines.push_back({"Not saved", fmt::format("{}", fmt::join(parts, ", "))});
}

std::string source_line(const value& source) {
  std::string line = text_at(source, "presence");
  std::vector<std::string> users;
  for (const value& user : source.at("users").as_array()) users.emplace_back(user.as_string());
  if (!users.empty()) line += fmt::format(" ({})", fmt::join(users, ", "));
  if (source.at("expired").as_bool()) line += ", expired";
  if (!source.at("proven").as_bool()) line += ", has never seen a user here";
  if (const std::string trouble = text_at(source, "trouble"); !trouble.empty()) line += ": " + trouble;
  return line;
}

}  // namespace

void print_status(const value& status, const value& desktops) {
  std::string mode = text_at(status, "mode");
  if (status.at("paused").as_bool())
    mode += status.at("releasing").as_bool() ? ", released until \"rouse resume\"" : ", paused until \"rouse resume\"";
  if (status.at("generated").as_bool()) mode += "; a demo, with generated users";
  Table lines{{"Mode", mode}, {"Desktops", counts_line(status.at("desktops"))}};
  add_savings(lines, status.at("savings"));
  lines.push_back({"Forecast", text_at(status.at("forecast"), "summary")});
  lines.push_back({"Host", text_at(status.at("host"), "summary")});
  for (const value& alert : status.at("alerts").as_array()) {
    const std::string desktop = text_at(alert, "desktop");
    lines.push_back({"ALERT", (desktop.empty() ? "" : desktop + ": ") + text_at(alert, "text")});
  }
  print_table(lines);

  Table rows{{"DESKTOP", "POWER", "PRESENCE", "REASON"}};
  for (const value& desktop : desktops.as_array()) {
    rows.push_back({text_at(desktop, "name"), text_at(desktop, "power"), text_at(desktop, "presence"),
                    text_at(desktop, "reason")});
  }
  if (rows.size() == 1) return;
  fmt::print("\n");
  print_table(rows);
}

void print_desktop(const value& desktop) {
  fmt::print("{}: {}\n", text_at(desktop, "name"), text_at(desktop, "reason"));
}

void print_why(const value& desktop, const value& events) {
  print_desktop(desktop);
  fmt::print("{}\n\nPresence: {}. Activity: {}.\n", text_at(desktop, "next"), text_at(desktop, "presence"),
             text_at(desktop, "activity"));
  Table sources;
  for (const value& source : desktop.at("sources").as_array()) {
    sources.push_back({"", text_at(source, "source"), time_at(source, "at"), source_line(source)});
  }
  if (sources.empty()) fmt::print("  No source has reported on it.\n");
  print_table(sources);
  Table lately;
  for (const value& event : events.as_array()) lately.push_back({"", time_at(event, "time"), text_at(event, "text")});
  if (!lately.empty()) fmt::print("\nLately:\n");
  print_table(lately);
}

}  // namespace rouse
