#include "agent/daemon/records/recorder.hpp"

#include <algorithm>
#include <utility>

#include "agent/daemon/desktops/keeper.hpp"
#include "storage/history.hpp"
#include "storage/naps.hpp"

namespace rouse {
namespace {

// A gap in watching up to this long, beyond one poll, is taken to have changed nothing.
constexpr Duration bridged_gap = 5min;
// A logon this long after a request has nothing to do with it.
constexpr Duration longest_wait = 20min;

// A sleeping desktop is observed too: its user would have to ask for it.
bool is_observed(const Desktop& desktop) {
  const DesktopSnapshot& seen = desktop.seen;
  if (seen.power == Power::running) return is_away(seen.presence) || desktop.verdict.is_surely_connected();
  return seen.power != Power::unknown && seen.power != Power::paused;
}

std::vector<std::string> connected_users(const Desktop& desktop) {
  std::vector<std::string> users;
  for (const Source source : {Source::guest_hook, Source::agent, Source::broker}) {
    const auto& last = desktop.sightings.last(source);
    if (last && last->presence == Presence::connected)
      users.insert(users.end(), last->users.begin(), last->users.end());
  }
  return users;
}

void drop_future(std::vector<Interval>& intervals, Time now) {
  while (!intervals.empty() && intervals.back().from > now) intervals.pop_back();
  if (!intervals.empty()) intervals.back().to = std::min(intervals.back().to, now);
}

}  // namespace

void Recorder::arrange() {
  History history;
  settings_.clear();
  placed_.clear();
  bool any_new = !has_loaded_;
  for (const DesktopPtr& desktop : context_.desktops) {
    if (desktop->settings == nullptr) {
      close(*desktop);
      continue;
    }
    keep(context_, desktop);  // its row comes before anything that refers to it
    any_new |= !desktop->place;
    history.push_back(desktop->place ? std::move(history_[*desktop->place]) : DesktopHistory{.id = desktop->guest.id});
    history.back().calendar = desktop->settings->calendar;
    desktop->place = placed_.size();
    placed_.push_back(desktop);
    settings_.push_back(desktop->settings);
  }
  history_ = std::move(history);
  ++changes_;
  if (any_new) reload();
}

void Recorder::reload() {
  ++changes_;
  const Time now = context_.now().time;
  for (DesktopHistory& history : history_) {
    drop_future(history.sessions, now);
    drop_future(history.observed, now);
    history.in_session &= !history.sessions.empty();
  }
  if (std::exchange(loading_, true)) return;
  flush();
  std::vector<std::string> uuids;
  uuids.reserve(placed_.size());
  for (const DesktopPtr& desktop : placed_) uuids.push_back(desktop->guest.id);
  context_.store.read(
      [uuids](Database& database) {
        Loaded loaded;
        for (const std::string& uuid : uuids) {
          const std::int64_t row = row_of(database, uuid);
          if (row == 0) throw std::runtime_error("a desktop is not stored yet");
          loaded.history.push_back(read_history(database, row));
          loaded.last_users.push_back(read_last_user(database, row));
          loaded.naps.push_back(read_naps(database, row));
        }
        return loaded;
      },
      [this, changes = changes_](const Failure& failure, Loaded loaded) {
        loading_ = false;
        if (!failure && changes == changes_) return take(std::move(loaded));
        has_loaded_ |= failure.has_value();  // plan without it, rather than not at all
        context_.runtime.after(failure ? 30s : 0s, [this] { reload(); });
      });
}

void Recorder::take(Loaded loaded) {
  const Time now = context_.now().time;
  history_ = std::move(loaded.history);
  for (const DesktopPtr& desktop : placed_) {
    DesktopHistory& history = history_[*desktop->place];
    history.calendar = desktop->settings->calendar;
    drop_future(history.sessions, now);
    drop_future(history.observed, now);
    history.sessions.shrink_to_fit();
    desktop->last_user = loaded.last_users[*desktop->place];
    std::vector<Interval>& naps = loaded.naps[*desktop->place];
    if (desktop->napping) append_joined(naps, desktop->naps.back());
    desktop->naps = std::move(naps);
    show_present(*desktop);
  }
  has_loaded_ = true;
  on_replaced_();
}

void Recorder::show_present(const Desktop& desktop) {
  DesktopHistory& history = history_[*desktop.place];
  if (desktop.observed) append_joined(history.observed, *desktop.observed);
  history.in_session = desktop.session && desktop.observed;
  if (history.in_session) append_joined(history.sessions, {desktop.session->logon, desktop.session->logoff});
}

std::optional<Recorder::Logon> Recorder::update(Desktop& desktop, Time now) {
  const Duration longest_gap = bridged_gap + context_.settings.presence_poll;
  const auto is_recent = [&](Time last) { return last <= now && now - last <= longest_gap; };
  if (desktop.observed && !is_recent(desktop.observed->to)) {
    write(desktop);
    desktop.observed.reset();
  }
  // A session outlives a short restart of the daemon, if its user is still there.
  if (desktop.session && !desktop.observed && !is_recent(desktop.session->logoff))
    end_session(desktop, SessionEnd::open);
  if (!is_observed(desktop)) return std::nullopt;

  const bool continuous = desktop.observed.has_value();
  desktop.observed = Interval{continuous ? desktop.observed->from : now, now};
  const bool connected = desktop.seen.presence == Presence::connected;
  if (desktop.session && (continuous || connected)) desktop.session->logoff = now;
  std::optional<Logon> logon;
  if (connected && desktop.session) {
    const std::vector<std::string> users = connected_users(desktop);
    if (!users.empty() && !is_among(desktop.session->user, users)) {
      // A route sees a user before the guest can name them; otherwise another has taken over.
      if (desktop.session->user.empty()) {
        name_session(desktop, users.front());
      } else {
        end_session(desktop, SessionEnd::logoff);
        begin_session(desktop, now, false);
      }
    }
  } else if (connected) {
    logon = begin_session(desktop, now, continuous);
  } else if (desktop.session) {
    end_session(desktop, desktop.seen.presence == Presence::disconnected ? SessionEnd::disconnect : SessionEnd::logoff);
  }
  show_present(desktop);
  return logon;
}

std::optional<Recorder::Logon> Recorder::begin_session(Desktop& desktop, Time now, bool seen_to_begin) {
  const auto& earlier = history_[*desktop.place].sessions;
  const auto requested = std::exchange(desktop.wake_requested_at, std::nullopt);
  const bool waited = requested && *requested <= now && now - *requested <= longest_wait &&
                      (earlier.empty() || earlier.back().to <= *requested);
  const std::vector<std::string> users = connected_users(desktop);
  desktop.session = Session{.user = users.empty() ? "" : users.front(),
                            .logon = waited ? *requested : now,
                            .logoff = now,
                            .end = SessionEnd::open};
  if (!users.empty()) desktop.last_user = users.front();
  ++changes_;
  context_.store.write([uuid = desktop.guest.id, session = *desktop.session](Database& database) {
    write_session(database, row_of(database, uuid), session);
  });
  return seen_to_begin || waited ? std::optional{Logon{desktop.session->logon, waited}} : std::nullopt;
}

void Recorder::name_session(Desktop& desktop, const std::string& user) {
  desktop.session->user = desktop.last_user = user;
  ++changes_;
  context_.store.write([uuid = desktop.guest.id, session = *desktop.session](Database& database) {
    name_user(database, row_of(database, uuid), session);
  });
}

void Recorder::end_session(Desktop& desktop, SessionEnd end) {
  desktop.session->end = end;
  write(desktop);
  show_present(desktop);
  desktop.session.reset();
  history_[*desktop.place].in_session = false;
  ++changes_;
}

void Recorder::update_naps(Desktop& desktop, bool asleep, Time now) {
  if (desktop.napping) desktop.naps.back().to = std::max(desktop.naps.back().to, now);
  if (asleep == desktop.napping) return;
  if (asleep) {
    std::erase_if(desktop.naps, [now](const Interval& nap) { return nap.to < now - naps_kept_for || nap.to > now; });
    // It may have slept through a restart of the daemon.
    append_joined(desktop.naps, {std::min(now, desktop.state.asleep_since.value_or(now)), now});
  } else {
    write(desktop);
    ++changes_;
  }
  desktop.napping = asleep;
}

void Recorder::write(const Desktop& desktop) {
  if (!desktop.observed && !desktop.session && !desktop.napping) return;
  Interval lately = desktop.observed.value_or(Interval{});
  lately.from = std::max(lately.from, lately.to - 2h);  // earlier slots have been written before
  const auto nap = desktop.napping ? std::optional{desktop.naps.back()} : std::nullopt;
  context_.store.write([uuid = desktop.guest.id, lately, session = desktop.session, nap](Database& database) {
    const std::int64_t row = row_of(database, uuid);
    mark_slots(database, row, lately, {});
    if (session) extend_session(database, row, *session);
    if (nap) write_nap(database, row, *nap);
  });
}

void Recorder::flush() {
  for (const DesktopPtr& desktop : placed_) write(*desktop);
}

void Recorder::close(Desktop& desktop) {
  if (!desktop.place) return;
  write(desktop);
  desktop.session.reset();
  desktop.observed.reset();
  desktop.napping = false;
  desktop.place.reset();
}

}  // namespace rouse
