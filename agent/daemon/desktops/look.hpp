#pragma once

#include "agent/daemon/context.hpp"

namespace rouse {

// One round of questions about a running desktop, asked on a worker.
struct Look {
  struct Answers {
    std::optional<std::vector<std::string>> users;
    std::string agent_trouble;
    Presence viewers = Presence::unknown;
    std::optional<Inspection> inspection;
  };

  Look(const Context& context, const Desktop& desktop, bool with_inspection);

  // Blocks. A source that fails gives no answer; only a failed inspection throws.
  Answers ask() const;
  void record(const Context& context, Desktop& desktop, const Answers& answers) const;

  std::shared_ptr<Driver> driver;
  std::string id;
  Uptime began;
  bool asks_agent;
  bool asks_viewers;
  bool inspects;
};

// Whether its sightings now give another verdict than the last pass had.
bool has_news(const Desktop& desktop, Uptime now);

// Merges a desktop's sightings into its verdict, and brings its snapshot up to date.
void refresh(const Context& context, Desktop& desktop, Now now);

}  // namespace rouse
