#include "agent/daemon/desktops/recover.hpp"

#include "agent/daemon/desktops/keeper.hpp"

namespace rouse {
namespace {

constexpr Millis recovery_deadline = 1min;
constexpr auto nothing_to_recover = "Rouse holds no saved state for it";

bool has_saved_state(const Desktop& desktop) {
  return desktop.power() == Power::asleep && !desktop.saved_stamp.empty();
}

void end_recovery(Context& context, Desktop& desktop) {
  desktop.operation = Operation::none;
  desktop.power_changed = context.now().uptime;
  context.decide_soon();
}

void discard_after_mark(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done) {
  desktop->marked.reset();
  context.runtime.run(
      Lane::wake, recovery_deadline,
      [driver = context.driver, id = desktop->guest.id, mark = desktop->mark(), token = desktop->marking.take()] {
        driver->write_mark(id, mark);
        driver->discard_saved_state(id);
      },
      [&context, desktop, done = std::move(done)](const Failure& failure) {
        end_recovery(context, *desktop);
        // After a failure, a survey must tell whether the state is still there.
        desktop->guest.power = failure ? GuestPower::unknown : GuestPower::stopped;
        context.survey_soon();
        if (!failure) {
          desktop->saved_stamp.clear();
          desktop->state.restore_refused = false;
          context.journal.note(EventKind::action, desktop.get(), "Its saved state was discarded on request.");
        }
        done(failure);
      });
}

}  // namespace

// Safety rule 6: without the intent, a crash would leave a desktop that seems to have been robbed of its state.
void discard_saved_state(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done) {
  if (!has_saved_state(*desktop)) return done(nothing_to_recover);
  if (!desktop->state.restore_refused && desktop->start_failures == 0) {
    return done("nothing is known to be wrong with its saved state; wake it instead");
  }
  desktop->operation = Operation::recovering;
  desktop->saved_stamp += discard_sign;
  // The mark is enough where the database takes no writes.
  write_record(context, desktop, [&context, desktop, done = std::move(done)](const Failure&) {
    discard_after_mark(context, desktop, done);
  });
}

void keep_saved_state(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done) {
  if (!has_saved_state(*desktop)) return done(nothing_to_recover);
  desktop->operation = Operation::recovering;
  context.runtime.fetch(
      Lane::wake, recovery_deadline,
      [driver = context.driver, guest = desktop->guest, saved = desktop->saved_state()] {
        const Stamp stamp = driver->stamp(guest.id);
        if (compare_stamp(saved, stamp) == StampChange::disks) {
          throw std::runtime_error(describe(StampChange::disks, guest.name));
        }
        return stamp_after_save(stamp_before_save(stamp), stamp);
      },
      [&context, desktop, done = std::move(done)](const Failure& failure, const std::string& stamp) {
        end_recovery(context, *desktop);
        if (!failure) {
          desktop->saved_stamp = stamp;
          desktop->state.restore_refused = false;
          context.journal.note(EventKind::action, desktop.get(), "Its saved state was accepted as it is, on request.");
        }
        done(failure);
      });
}

}  // namespace rouse
