#include "agent/daemon/desktops/stopper.hpp"

#include <fmt/core.h>

#include "agent/daemon/desktops/explain.hpp"
#include "agent/daemon/desktops/keeper.hpp"
#include "agent/daemon/desktops/look.hpp"
#include "agent/daemon/desktops/stamps.hpp"
#include "agent/policy/wishes.hpp"
#include "agent/system/process.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr Millis warning_deadline = 5min;
constexpr Millis save_deadline = 1h;
constexpr Duration pause_after_veto = 15min;
constexpr int stop_failures_before_alert = 2;

// One stop, kept alive by the callback that it waits for.
class Stop : public std::enable_shared_from_this<Stop> {
 public:
  Stop(Context& context, DesktopPtr desktop, Decision decision)
      : context_(context), desktop_(std::move(desktop)), decision_(decision) {}

  void warn() {
    struct Prepared {
      Failure veto;
      std::string stamp;
    };
    const ProcessCall warning{
        .arguments = desktop_->settings->before_stop,
        .environment = {"ROUSE_DESKTOP=" + desktop_->guest.name, "ROUSE_UUID=" + desktop_->guest.id,
                        std::string{"ROUSE_ACTION="} + (saves() ? "save" : "shutdown"),
                        std::string{"ROUSE_PRESENCE="} + name_of(desktop_->verdict.presence, presence_names)},
        .deadline = warning_deadline};
    context_.runtime.fetch(
        Lane::action, warning_deadline + 1min,
        [driver = context_.driver, id = desktop_->guest.id, warning, saves = saves()] {
          if (!warning.arguments.empty()) {
            if (const ProcessResult result = run_process(warning); result.status != 0) {
              return Prepared{
                  .veto = fmt::format("before_stop vetoed it with exit status {}. {}", result.status, result.errors)};
            }
          }
          return Prepared{.stamp = saves ? stamp_before_save(driver->stamp(id)) : ""};
        },
        [self = shared_from_this()](const Failure& failure, const Prepared& prepared) {
          if (prepared.veto) return self->accept_veto(*prepared.veto);
          if (self->may_go_on(failure)) self->write_intent(prepared.stamp);
        });
  }

 private:
  bool saves() const { return decision_.action == Action::save; }

  void end() {
    desktop_->operation = Operation::none;
    context_.decide_soon();
  }

  void accept_veto(const std::string& veto) {
    desktop_->trouble = trimmed(veto);
    desktop_->state.retry_stop_at = context_.now().uptime + pause_after_veto;
    end();
  }

  // Asks the policy again, as if nothing had begun. If it has changed its mind, the stop ends here.
  bool may_go_on(const Failure& failure) {
    const Now now = context_.now();
    refresh(context_, *desktop_, now);
    DesktopSnapshot seen = desktop_->seen;
    seen.power = desktop_->visible && desktop_->guest.power == GuestPower::running ? Power::running : Power::unknown;
    const Wish wish =
        wish_for(context_.settings, {.standing = context_.standing}, {seen, desktop_->state, desktop_->outlook}, now);
    const bool wanted =
        wish.decision.cause == Cause::idle || (wish.expendable && decision_.cause == Cause::memory_pressure);
    if (!failure && !desktop_->called_off && wanted && stop_action(seen) == decision_.action) return true;
    drop_intent(*desktop_);
    if (failure) fail_stop(context_, *desktop_, *failure);
    end();
    return false;
  }

  void write_intent(const std::string& stamp) {
    note_stop(desktop_->state, context_.now());
    desktop_->saved_stamp = stamp;
    write_record(context_, desktop_, [self = shared_from_this()](const Failure& failure) {
      if (self->may_go_on(failure)) self->look_again();
    });
  }

  void look_again() {
    const Look look{context_, *desktop_, true};
    desktop_->marked.reset();
    context_.runtime.fetch(
        Lane::action, 1min,
        [look, mark = desktop_->mark(), token = desktop_->marking.take()] {
          look.driver->write_mark(look.id, mark);
          return look.ask();
        },
        [self = shared_from_this(), look](const Failure& failure, const Look::Answers& answers) {
          if (!failure) look.record(self->context_, *self->desktop_, answers);
          if (self->may_go_on(failure)) self->act();
        });
  }

  void act() {
    const Uptime now = context_.now().uptime;
    context_.journal.note(EventKind::action, desktop_.get(), explain(context_, *desktop_, decision_));
    desktop_->operation = saves() ? Operation::saving : Operation::shutting_down;
    desktop_->operation_began = desktop_->next_stamp_check = now;
    desktop_->recent_stops.push_back(now);
    context_.runtime.fetch(
        Lane::action, save_deadline,
        [driver = context_.driver, id = desktop_->guest.id, stamp = desktop_->saved_stamp] {
          if (stamp.empty()) {
            driver->shut_down(id);
            return stamp;
          }
          driver->save(id);
          return stamp_after_save(stamp, driver->stamp(id));
        },
        [self = shared_from_this()](const Failure& failure, const std::string& stamp) {
          self->record(failure, stamp);
        });
  }

  // A shutdown goes on until a survey shows its end. After a failure, a survey must tell what became of the guest.
  void record(const Failure& failure, const std::string& stamp) {
    context_.survey_soon();
    if (!saves() && (!failure || desktop_->operation != Operation::shutting_down)) return;
    desktop_->power_changed = context_.now().uptime;
    desktop_->guest.power = failure ? GuestPower::unknown : GuestPower::saved;
    if (!failure) {
      desktop_->saved_stamp = stamp;
      finish_stop(context_, *desktop_);
    } else if (desktop_->called_off) {
      context_.journal.note(EventKind::action, desktop_.get(),
                            "The save did not finish: it is wanted. The hypervisor said: " + *failure);
    } else {
      fail_stop(context_, *desktop_, *failure);
    }
    end();
  }

  Context& context_;
  DesktopPtr desktop_;
  Decision decision_;
};

}  // namespace

void stop_desktop(Context& context, const DesktopPtr& desktop, const Decision& decision) {
  if (desktop->operation != Operation::none || desktop->marking.busy()) return;
  desktop->operation = Operation::preparing_stop;
  desktop->called_off = false;
  desktop->lapsed_stop.reset();
  std::make_shared<Stop>(context, desktop, decision)->warn();
}

void call_off_stop(Context& context, const DesktopPtr& desktop) {
  desktop->called_off = true;
  const bool saving = desktop->operation == Operation::saving || desktop->guest.power == GuestPower::saving;
  const Uptime now = context.now().uptime;
  if (!saving || desktop->aborting.busy() || now < desktop->next_abort) return;
  desktop->next_abort = now + 100ms;
  // The hypervisor may not have begun the save yet, so each pass asks again until it is over.
  context.runtime.run(
      Lane::wake, 1min,
      [driver = context.driver, id = desktop->guest.id, token = desktop->aborting.take()] { driver->abort_save(id); },
      [&context](const Failure&) { context.runtime.after(100ms, context.decide_soon); });
}

void finish_stop(Context& context, Desktop& desktop) {
  const Uptime now = context.now().uptime;
  desktop.operation = Operation::none;
  desktop.stop_failures = 0;
  desktop.trouble.clear();
  desktop.state.retry_stop_at.reset();
  desktop.next_stamp_check = is_complete(desktop.saved_stamp) ? now + 1min : now;
  desktop.activity.clear();
  desktop.sightings.expire(Source::agent, now);
  desktop.sightings.expire(Source::guest_hook, now);
  context.journal.resolve(AlertKind::stop_failing, &desktop);
}

void fail_stop(Context& context, Desktop& desktop, const std::string& cause) {
  desktop.trouble = cause;
  desktop.state.retry_stop_at =
      context.now().uptime + std::min<Duration>(2min * (1 << std::min(desktop.stop_failures, 8)), 6h);
  context.journal.note(EventKind::notice, &desktop, "It could not be stopped: " + cause);
  if (++desktop.stop_failures >= stop_failures_before_alert) {
    context.journal.raise(AlertKind::stop_failing, &desktop, "Stopping it keeps failing: " + cause);
  }
}

void drop_intent(Desktop& desktop) {
  desktop.state.asleep_since.reset();
  desktop.state.restore_refused = false;
  desktop.saved_stamp.clear();
  desktop.last_seen_saving = {};
}

}  // namespace rouse
