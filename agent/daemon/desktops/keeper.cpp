#include "agent/daemon/desktops/keeper.hpp"

#include <spdlog/spdlog.h>

#include "agent/daemon/desktops/stamps.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

void keep_mark(Context& context, const DesktopPtr& desktop) {
  const Uptime now = context.now().uptime;
  const bool settled = desktop->operation == Operation::none || desktop->operation == Operation::awaiting_guest;
  if (!settled || !desktop->visible || desktop->marking.busy() || now < desktop->next_mark_attempt) return;
  const Mark mark = desktop->mark();
  if (desktop->marked == mark) return;
  desktop->marked.reset();
  context.runtime.run(
      Lane::action, 1min,
      [driver = context.driver, id = desktop->guest.id, mark, token = desktop->marking.take()] {
        driver->write_mark(id, mark);
      },
      [&context, desktop, mark, now](const Failure& failure) {
        if (failure) {
          desktop->next_mark_attempt = now + 1min;
          spdlog::warn("{}: Its state could not be written on the hypervisor: {}", printable(desktop->guest.name),
                       printable(*failure));
        } else {
          desktop->marked = mark;
        }
        context.decide_soon();
      });
}

}  // namespace

void recall(Desktop& desktop, const DesktopRecord& record, Now now) {
  Mark known{record.asleep_since, record.saved_stamp, record.held_until, record.hold_note};
  // No stop begins until the mark is written, and a record may have come back from an old backup.
  if (const auto& mark = desktop.guest.mark) {
    const bool mark_lags = mark->asleep_since == known.asleep_since && is_complete(known.saved_stamp) &&
                           !mark->saved_stamp.empty() && !is_complete(mark->saved_stamp);
    if (!mark_lags) {
      known.asleep_since = mark->asleep_since;
      known.saved_stamp = mark->saved_stamp;
    }
    if (mark->held_until > known.held_until) {
      known.held_until = mark->held_until;
      known.hold_note = mark->hold_note;
    }
  }
  desktop.state = {.asleep_since = known.asleep_since,
                   .shut_down_by_user = record.shut_down_by_user,
                   .wake_requested = record.wake_requested_at.has_value(),
                   .held_until = known.held_until};
  desktop.saved_stamp = known.saved_stamp;
  desktop.hold_note = known.hold_note;
  desktop.wake_requested_at = record.wake_requested_at;
  desktop.stored = record;
  desktop.marked = desktop.guest.mark.value_or(Mark{});
  desktop.sightings.proven = Sources(record.proven_sources);
  // A source that spoke before the restart is missed until it speaks again.
  for (const Source source : {Source::guest_hook, Source::broker}) {
    if (desktop.sightings.proven[static_cast<std::size_t>(source)]) desktop.record_sighting(source, {.at = now.uptime});
  }
}

void keep(Context& context, const DesktopPtr& desktop) {
  if (desktop->stored.uuid.empty() && !desktop->is_managed()) return;
  if (DesktopRecord record = desktop->record(); record != desktop->stored) {
    desktop->stored = record;
    context.store.write([record = std::move(record)](Database& database) { write_desktop(database, record); });
  }
  keep_mark(context, desktop);
}

void write_record(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done) {
  desktop->stored = desktop->record();
  context.store.write([record = desktop->stored](Database& database) { write_desktop(database, record); },
                      [desktop, done = std::move(done)](const Failure& failure) {
                        if (failure) desktop->stored.name.clear();
                        done(failure);
                      });
}

}  // namespace rouse
