#pragma once

// What the console keeps of a host's answers. They come from another machine, so nothing is taken on trust: each
// reader throws, and changes nothing, unless the document has the members and types that it needs.

#include <boost/json/fwd.hpp>
#include <string>
#include <vector>

#include "models/values/host_load.hpp"

namespace rouse {

struct ReportedAlert {
  std::string kind;
  std::string since;
  std::string desktop;
  std::string text;
};

// Figures that add up over hosts.
struct DesktopTotals {
  double desktops = 0;
  double in_use = 0;
  double running = 0;
  double asleep = 0;
  double desktop_hours = 0;
  double hours_saved = 0;
  double logons = 0;
  double cold_logons = 0;
};

struct ReportedStatus {
  std::string version;
  bool enforcing = false;
  bool paused = false;
  bool generated = false;
  DesktopTotals tally;
  HostLoad load;
  std::vector<ReportedAlert> alerts;
};

struct ReportedDesktop {
  std::string name;
  std::string id;
  std::string user;
  std::string power;
  std::string presence;
  std::string reason;
  std::string next;
  std::string held_until;  // empty if it is not held
  double memory_bytes = 0;
};

struct ReportedSlot {
  std::string time;  // as `format_utc` writes it, so that the order of text is the order of time
  double sessions = 0;
};

struct ReportedHost {
  ReportedStatus status;
  std::vector<ReportedDesktop> desktops;
  std::vector<ReportedSlot> forecast;  // empty until the host has a model
};

void take_status(ReportedHost& report, const boost::json::value& document);
void take_desktops(ReportedHost& report, const boost::json::value& document);
void take_forecast(ReportedHost& report, const boost::json::value& document);

}  // namespace rouse
