#pragma once

#include "agent/daemon/context.hpp"

namespace rouse {

// Keeps the list of desktops true: surveys the hypervisor, and polls each running desktop for its users.
class Watcher {
 public:
  struct Listener {
    std::function<void(Desktop&)> arrived;
    std::function<void(Desktop&)> left;
    std::function<void(const DesktopPtr&, GuestPower before)> surveyed;
    std::function<void()> selection_changed;  // also after the first survey
  };

  Watcher(Context& context, Listener listener) : context_(context), listener_(std::move(listener)) {}

  void poll_everything();
  void survey_soon();
  // Ties each desktop to its settings, which is needed whenever those or its name change.
  void select();
  void on_viewers(const std::string& id, Presence presence);

  bool has_surveyed() const { return has_surveyed_; }
  // As last measured, less the images that were finished since.
  std::optional<std::int64_t> save_room_bytes() const;

 private:
  void survey();
  void lose_sight(const std::string& cause);
  void take(std::vector<Guest> guests, Uptime began);
  void update(const DesktopPtr& desktop, Guest guest, Uptime began);
  void measure_room();
  void poll(const DesktopPtr& desktop);

  Context& context_;
  Listener listener_;
  Occupancy surveying_;
  Occupancy measuring_;
  bool survey_planned_ = false;
  bool has_surveyed_ = false;
  std::optional<Uptime> blind_since_;
  int hung_polls_ = 0;
  std::optional<std::int64_t> measured_room_bytes_;
  Uptime room_measured_{};
};

}  // namespace rouse
