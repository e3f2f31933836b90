#include "agent/daemon/desktops/watcher.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "agent/daemon/desktops/look.hpp"

namespace rouse {
namespace {

constexpr Millis survey_deadline = 45s;
constexpr Millis survey_pause = 100ms;  // gathers a burst of events into one survey
constexpr Duration blind_before_alert = 30s;
// Agents that hung last time share this many workers, so that the others are asked on time.
constexpr int hung_poll_limit = 2;

// While a worker changes a guest's power, only its own result counts.
bool takes_surveys(const Desktop& desktop, Uptime began) {
  return began > desktop.power_changed && desktop.operation != Operation::saving &&
         desktop.operation != Operation::starting && desktop.operation != Operation::recovering;
}

}  // namespace

void Watcher::poll_everything() {
  survey();
  measure_room();
  for (const DesktopPtr& desktop : context_.desktops) poll(desktop);
}

void Watcher::survey_soon() {
  if (std::exchange(survey_planned_, true)) return;
  context_.runtime.after(blind_since_ ? 1s : survey_pause, [this] {
    survey_planned_ = false;
    if (surveying_.busy()) return survey_soon();
    survey();
  });
}

void Watcher::survey() {
  if (surveying_.busy()) return;
  context_.runtime.fetch(
      Lane::survey, survey_deadline, [driver = context_.driver, token = surveying_.take()] { return driver->survey(); },
      [this, began = context_.now().uptime](const Failure& failure, std::vector<Guest> guests) {
        if (failure) {
          lose_sight(*failure);
        } else {
          take(std::move(guests), began);
        }
        context_.decide_soon();
      });
}

void Watcher::lose_sight(const std::string& cause) {
  const Uptime now = context_.now().uptime;
  if (!blind_since_) blind_since_ = now;
  for (const DesktopPtr& desktop : context_.desktops) desktop->visible = false;
  if (!has_surveyed_ || now - *blind_since_ >= blind_before_alert) {
    context_.journal.raise(AlertKind::hypervisor_unreachable, nullptr, "The hypervisor does not answer: " + cause);
  }
  survey_soon();
}

void Watcher::take(std::vector<Guest> guests, Uptime began) {
  blind_since_.reset();
  context_.journal.resolve(AlertKind::hypervisor_unreachable, nullptr);
  std::unordered_map<std::string_view, Guest*> unmatched;
  for (Guest& guest : guests) unmatched.emplace(guest.id, &guest);

  bool changed = !std::exchange(has_surveyed_, true);
  std::vector<std::pair<DesktopPtr, Guest*>> present;
  for (const DesktopPtr& desktop : context_.desktops) {
    const auto match = unmatched.extract(desktop->guest.id);
    changed |= match.empty() || match.mapped()->name != desktop->guest.name;
    if (match.empty()) {
      listener_.left(*desktop);
    } else {
      desktop->guest.name = match.mapped()->name;
      present.emplace_back(desktop, match.mapped());
    }
  }
  for (const auto& [id, guest] : unmatched) {
    auto desktop = std::make_shared<Desktop>();
    desktop->guest = *guest;
    desktop->guest.power = GuestPower::unknown;
    desktop->power_changed = began - 1ms;
    listener_.arrived(*desktop);
    present.emplace_back(std::move(desktop), guest);
    changed = true;
  }
  if (changed) {
    context_.desktops.clear();
    for (const auto& [desktop, guest] : present) context_.desktops.push_back(desktop);
    std::ranges::sort(context_.desktops, {},
                      [](const DesktopPtr& one) { return std::tie(one->guest.name, one->guest.id); });
    select();
  }
  for (auto& [desktop, guest] : present) update(desktop, std::move(*guest), began);
}

void Watcher::update(const DesktopPtr& desktop, Guest guest, Uptime began) {
  if (!std::exchange(desktop->visible, true)) desktop->next_mark_attempt = began;
  if (!takes_surveys(*desktop, began)) return;
  const GuestPower before = desktop->guest.power;
  desktop->guest = std::move(guest);
  if (desktop->guest.power != GuestPower::running) {
    desktop->activity.clear();
  } else if (desktop->guest.counters && desktop->settings != nullptr) {
    desktop->activity.add(*desktop->guest.counters, began, context_.now().uptime, desktop->settings->busy.window);
  }
  listener_.surveyed(desktop, before);
  if (before != GuestPower::running) poll(desktop);
}

void Watcher::select() {
  for (const DesktopPtr& desktop : context_.desktops) {
    desktop->settings = context_.settings.select(desktop->guest.name);
    if (desktop->settings != nullptr && desktop->settings->front) {
      desktop->record_sighting(Source::front, context_.front_sighting(*desktop));
    }
  }
  if (has_surveyed_) listener_.selection_changed();
}

void Watcher::on_viewers(const std::string& id, Presence presence) {
  const auto found =
      std::ranges::find(context_.desktops, id, [](const DesktopPtr& one) -> const auto& { return one->guest.id; });
  if (found == context_.desktops.end()) return;
  (*found)->record_sighting(Source::viewer, {.presence = presence, .at = context_.now().uptime});
  poll(*found);
  context_.decide_soon();
}

void Watcher::measure_room() {
  if (measuring_.busy()) return;
  context_.runtime.fetch(
      Lane::survey, 10s, [driver = context_.driver, token = measuring_.take()] { return driver->save_room(); },
      [this, began = context_.now().uptime](const Failure& failure, const SaveRoom& room) {
        measured_room_bytes_ = failure ? std::nullopt : std::optional{room.free_bytes};
        room_measured_ = began;
      });
}

std::optional<std::int64_t> Watcher::save_room_bytes() const {
  if (!measured_room_bytes_) return std::nullopt;
  std::int64_t room = *measured_room_bytes_;
  for (const DesktopPtr& desktop : context_.desktops) {
    if (!desktop->saved_stamp.empty() && desktop->power_changed >= room_measured_) room -= desktop->guest.memory_bytes;
  }
  return room;
}

void Watcher::poll(const DesktopPtr& desktop) {
  const Uptime now = context_.now().uptime;
  const bool settled = desktop->operation == Operation::none || desktop->operation == Operation::preparing_stop;
  if (desktop->settings == nullptr || !desktop->visible || desktop->guest.power != GuestPower::running || !settled)
    return;
  const bool hung = desktop->agent_hangs;
  if (desktop->polling.busy() || now < desktop->next_poll || (hung && hung_polls_ == hung_poll_limit)) return;
  const Look look{context_, *desktop, is_away(desktop->verdict.presence) && now >= desktop->next_inspection};
  if (!look.asks_agent && !look.asks_viewers && !look.inspects) return;
  hung_polls_ += hung ? 1 : 0;
  context_.runtime.fetch(
      Lane::agent, 2min, [look, token = desktop->polling.take()] { return look.ask(); },
      [this, desktop, look, hung](const Failure& failure, Look::Answers answers) {
        hung_polls_ -= hung ? 1 : 0;
        if (desktop->power_changed > look.began) return;
        if (failure) answers.agent_trouble = *failure;
        const Uptime ended = context_.now().uptime;
        desktop->agent_hangs =
            look.asks_agent && !answers.users && ended - look.began >= context_.settings.hypervisor.agent_timeout;
        desktop->next_poll = desktop->agent_hangs ? ended + 3 * context_.settings.presence_poll : ended;
        look.record(context_, *desktop, answers);
        // Most polls find nothing new, and the next pass is soon enough for those.
        if (has_news(*desktop, ended)) context_.decide_soon();
      });
}

}  // namespace rouse
