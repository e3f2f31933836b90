#include "agent/api/actions.hpp"

#include <fmt/core.h>

#include <boost/json/value.hpp>

#include "agent/api/parameters.hpp"
#include "agent/config/schema.hpp"
#include "agent/daemon/desktops/recover.hpp"
#include "agent/daemon/requests.hpp"
#include "agent/hypervisor/guest_agent.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr Duration usual_wait = 2min;
constexpr std::size_t note_limit_bytes = 200;

// A program may well send bare seconds.
Duration parse_seconds(const std::string& text) {
  return parse_duration(text.find_first_not_of("0123456789") == std::string::npos ? text + "s" : text);
}

Duration parse_wait(const std::string& text) {
  if (text.empty() || text == "true") return usual_wait;
  return text == "false" ? 0s : within(parse_seconds(text), 0s, longest_wake_wait, "at most 15m");
}

// A broker's or a desktop's token may not read, so it learns no more than the power and presence.
Response describe(const Core& core, const Desktop& desktop, Role role, int status = 200) {
  if (role == Role::admin) return json_response(desktop_view(core, desktop), status);
  return json_response(boost::json::object{{"name", printable(desktop.guest.name)},
                                           {"power", name_of(desktop.power(), power_names)},
                                           {"presence", name_of(desktop.seen.presence, presence_names)}},
                       status);
}

Done respond_when_stored(const Call& call) {
  return [&daemon = call.daemon, desktop = call.desktop, respond = call.respond](const Failure& failure) {
    if (failure)
      return respond(error_response(
          503, "it is in force, but may not outlast a restart, since it could not be stored yet: " + *failure));
    respond(json_response(desktop ? desktop_view(daemon.core, *desktop) : status_view(daemon)));
  };
}

void wake_and_respond(Core& core, const DesktopPtr& desktop, const Waker& waker, Duration wait, Role role,
                      const Responder& respond) {
  const auto refuse = [desktop, respond](int status, const std::string& cause) {
    respond(error_response(status, fmt::format("{} was not woken: {}", desktop->guest.name, cause)));
  };
  if (const Failure objection = request_wake(core, desktop, waker)) return refuse(409, *objection);
  if (!desktop->state.wake_requested) return respond(describe(core, *desktop, role));
  if (wait == 0s) {
    // The start is under way whatever the database does; the answer says that the request will outlast a crash.
    return core.context().store.write(
        [](Database&) {},
        [&core, desktop, role, respond](const Failure&) { respond(describe(core, *desktop, role, 202)); });
  }
  await_ready(core, desktop, wait, [&core, desktop, role, respond, refuse](const Failure& failure) {
    core.decide_now();  // so that the answer gives its new reason
    if (!failure) return respond(describe(core, *desktop, role));
    if (*failure != gave_up) return refuse(409, *failure);
    respond(error_response(504, desktop->guest.name + " is not ready yet; the request stands"));
  });
}

Source parse_pushed_source(const std::string& text) {
  constexpr std::array names{"guest", "broker"};
  return parse_choice(text, names) == 0 ? Source::guest_hook : Source::broker;
}

void change_standing(const Call& call, Standing standing) {
  parameters_of(call.request, {});
  request_standing(call.daemon.core, standing, respond_when_stored(call));
}

// Until the first survey has ended one way or the other, nothing would seem to be asleep.
void after_first_survey(Core& core, const std::function<void()>& then) {
  if (core.watcher().has_surveyed() ||
      core.context().journal.alerts().contains({"", AlertKind::hypervisor_unreachable})) {
    return then();
  }
  core.context().runtime.after(100ms, [&core, then] { after_first_survey(core, then); });
}

}  // namespace

void post_wake(const Call& call) {
  const Duration wait = parameters_of(call.request, {"wait"}).get("wait", parse_wait).value_or(0s);
  const Role role = call.caller.role;
  const Waker waker{call.request.local ? "rouse wake" : fmt::format("the {} token", name_of(role, role_names)),
                    role == Role::admin};
  wake_and_respond(call.daemon.core, call.desktop, waker, wait, role, call.respond);
}

void post_hold(const Call& call) {
  const Arguments parameters = parameters_of(call.request, {"for", "note"});
  const auto length = parameters.get(
      "for", [](const std::string& text) { return within(parse_seconds(text), 0s, 8760h, "at most 365d"); });
  if (!length) throw BadInput(R"(a hold needs its length, such as {"for": "8h"})");
  const std::string note = parameters.text("note").value_or("");
  if (note.size() > note_limit_bytes)
    throw BadInput(fmt::format("note: longer than the limit of {} bytes", note_limit_bytes));
  request_hold(call.daemon.core, call.desktop, *length, note, respond_when_stored(call));
}

void delete_hold(const Call& call) { request_hold(call.daemon.core, call.desktop, 0s, "", respond_when_stored(call)); }

void post_presence(const Call& call) {
  const Arguments parameters =
      parameters_of(call.request, {"presence", "users", "user", "connected_users", "lease", "source"});
  auto presence =
      parameters.get("presence", [](const std::string& text) { return parse_enum<Presence>(text, presence_names); });
  if (!presence) throw BadInput(R"(a push needs its presence, such as {"presence": "connected"})");
  const Source own = call.caller.role == Role::desktop ? Source::guest_hook : Source::broker;
  const Source source = parameters.get("source", parse_pushed_source).value_or(own);
  if (source != own && call.caller.role != Role::admin) throw HttpError(403, "this token cannot speak for that source");
  Core& core = call.daemon.core;
  const Duration lease =
      parameters
          .get("lease", [](const std::string& text) { return within(parse_seconds(text), 1s, 1h, "from 1s to 1h"); })
          .value_or(core.context().settings.presence_lease);
  std::vector<std::string> users = parameters.list("users");
  if (const auto user = parameters.text("user")) users.push_back(*user);
  const std::vector<std::string> connected = parameters.list("connected_users");
  const DesktopSettings* settings = call.desktop->settings;
  if (presence == Presence::connected && !connected.empty() && settings != nullptr &&
      std::ranges::all_of(connected,
                          [&](const std::string& user) { return is_among(user, settings->ignored_users); })) {
    presence = Presence::disconnected;
  }
  const Uptime now = core.context().now().uptime;
  report_presence(core, call.desktop, source, {*presence, bounded_users(std::move(users)), now, now + lease});
  call.respond(describe(core, *call.desktop, Role::desktop));
}

void post_recover(const Call& call) {
  const Arguments parameters = parameters_of(call.request, {"discard", "keep", "retire"});
  Core& core = call.daemon.core;
  if (const auto source =
          parameters.get("retire", [](const std::string& text) { return parse_enum<Source>(text, source_names); })) {
    return retire_source(core, call.desktop, *source, respond_when_stored(call));
  }
  const bool keep = parameters.get("keep", parse_switch).value_or(false);
  if (keep == parameters.get("discard", parse_switch).value_or(false))
    throw BadInput("set one of discard, keep and retire");
  const auto recover = keep ? keep_saved_state : discard_saved_state;
  recover(core.context(), call.desktop,
          [&core, desktop = call.desktop, respond = call.respond](const Failure& failure) {
            if (failure) return respond(error_response(409, desktop->guest.name + " was not recovered: " + *failure));
            wake_and_respond(core, desktop, {"rouse recover", true}, 0s, Role::admin, respond);
          });
}

void post_token(const Call& call) {
  const bool rotate = parameters_of(call.request, {"rotate"}).get("rotate", parse_switch).value_or(false);
  const Caller holder = call.desktop
                            ? Caller{Role::desktop, call.desktop->guest.id}
                            : Caller{parse_enum<Role>(call.request.path.back(), std::span{role_names}.first(3))};
  const std::string token = call.tokens.issue(holder, rotate);
  if (rotate) {
    call.daemon.core.context().journal.note(
        EventKind::request, call.desktop.get(),
        fmt::format("The {} token was replaced.", name_of(holder.role, role_names)));
  }
  call.respond(json_response(boost::json::object{{"token", token}}));
}

void post_pause(const Call& call) { change_standing(call, Standing::paused); }
void post_resume(const Call& call) { change_standing(call, Standing::acting); }

void post_release(const Call& call) {
  parameters_of(call.request, {});
  Core& core = call.daemon.core;
  request_standing(core, Standing::releasing, [&core, respond = respond_when_stored(call)](const Failure& failure) {
    after_first_survey(core, [respond, failure] { respond(failure); });
  });
}

void post_train(const Call& call) {
  call.daemon.core.learner().follow_database();
  call.daemon.host.train_now();
  call.respond(json_response(status_view(call.daemon), 202));
}

}  // namespace rouse
