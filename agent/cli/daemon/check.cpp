#include "agent/cli/daemon/check.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "agent/cli/daemon/diagnosis.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/cli/terminal.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::array ability_names{"unknown", "yes", "no"};

boost::json::object diagnosis_as_json(const HostDiagnosis& host) {
  boost::json::array desktops;
  for (const Diagnosis& desktop : host.desktops) {
    boost::json::object entry{{"name", printable(desktop.name)}};
    for (const auto& [key, finding] :
         {std::pair{"seen", &desktop.seen}, {"saved", &desktop.saved}, {"woken", &desktop.woken}}) {
      entry[key] =
          boost::json::object{{"able", name_of(finding->able, ability_names)}, {"advice", printable(finding->advice)}};
    }
    desktops.push_back(std::move(entry));
  }
  return {{"desktops", std::move(desktops)},
          {"not_selected", host.not_selected},
          {"save_images", printable(host.save_images)}};
}

void print_diagnosis(const HostDiagnosis& host) {
  Table rows{{"DESKTOP", "SEEN", "SAVED", "WOKEN"}};
  std::map<std::string, std::string> names_by_advice;
  for (const Diagnosis& desktop : host.desktops) {
    rows.push_back({desktop.name});
    for (const Finding* finding : {&desktop.seen, &desktop.saved, &desktop.woken}) {
      rows.back().emplace_back(name_of(finding->able, ability_names));
      if (finding->advice.empty()) continue;
      std::string& names = names_by_advice[finding->advice];
      names += (names.empty() ? "" : ", ") + desktop.name;
    }
  }
  fmt::print("\n");
  if (rows.size() > 1) print_table(rows);
  for (const auto& [advice, names] : names_by_advice) fmt::print("\n{}:\n  {}\n", printable(names), printable(advice));
  if (host.not_selected > 0) fmt::print("\nThe settings leave {} other guests alone.\n", host.not_selected);
  fmt::print("\n{}\n", printable(host.save_images));
}

}  // namespace

int check_settings(const Arguments& arguments) {
  if (arguments.has("--reference")) {
    fmt::print("{}", settings_reference());
    return 0;
  }
  const std::filesystem::path file = config_file(arguments);
  const Settings settings = read_settings(file);
  const bool as_json = arguments.has(json_option.name);
  std::vector<std::string> patterns;
  patterns.reserve(settings.desktops.size());
  for (const DesktopSettings& desktop : settings.desktops) patterns.push_back(printable(desktop.match));
  if (!as_json) {
    fmt::print("The settings are valid: {} mode, {}.\n", name_of(settings.mode, mode_names),
               patterns.empty() ? "but they select no desktop; add desktops: [{match: \"vdi-*\"}]"
                                : fmt::format("for {}", fmt::join(patterns, ", ")));
  }
  boost::json::object report{{"valid", true},
                             {"mode", name_of(settings.mode, mode_names)},
                             {"match", boost::json::array(patterns.begin(), patterns.end())}};
  bool sound = true;
  if (arguments.has("--host")) {
    const HostDiagnosis host = diagnose_host(settings);
    sound = std::ranges::none_of(host.desktops, [](const Diagnosis& desktop) {
      return desktop.seen.able == Ability::no || desktop.saved.able == Ability::no || desktop.woken.able == Ability::no;
    });
    report["host"] = diagnosis_as_json(host);
    if (!as_json) print_diagnosis(host);
  }
  if (as_json) fmt::print("{}\n", boost::json::serialize(report));
  return sound ? 0 : 1;
}

}  // namespace rouse
