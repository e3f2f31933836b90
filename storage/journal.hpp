#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/database.hpp"

namespace rouse {

struct Event {
  std::int64_t id = 0;  // rises in the order of writing, and is never used again
  Time at;
  std::string desktop;  // its name today; empty for the host's own events
  std::string kind;
  std::string text;
};

struct EventQuery {
  std::optional<std::int64_t> after;  // absent for the newest
  int limit = 100;
  std::string desktop_uuid;  // empty for all
};

void write_event(Database& database, const std::string& desktop_uuid, const Event& event);
// Oldest first.
std::vector<Event> read_events(Database& database, const EventQuery& query);
void expire_events(Database& database, Time before);

}  // namespace rouse
