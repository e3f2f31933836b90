#include "models/logon/hazard/crowd.hpp"

#include <numeric>

namespace rouse {
namespace {

void count_returns(CrowdDay& crowd, const History& history, std::span<const std::size_t> desktops, Time known_until) {
  constexpr std::size_t step_minutes = step_length / 1min;
  const Time since = known_until - std::chrono::days{days_tallied};
  std::vector<float> lasted(crowd.return_rate.size() + step_minutes);
  for (const std::size_t desktop : desktops) {
    const auto sessions = lasting_until(begun_before(history[desktop].sessions, known_until), since);
    for (std::size_t next = 1; next < sessions.size(); ++next) {
      ++lasted[std::min<std::size_t>((sessions[next].from - sessions[next - 1].to) / 1min, lasted.size() - 1)];
    }
  }
  std::partial_sum(lasted.rbegin(), lasted.rend(), lasted.rbegin());  // now: at least that many minutes
  constexpr float enough_absences = 500;
  if (lasted[0] >= enough_absences) crowd.shortest_absence = (std::ranges::count(lasted, lasted[0]) - 1) * 1min;
  for (std::size_t minute = 0; minute < crowd.return_rate.size(); ++minute) {
    crowd.return_rate[minute] = (lasted[minute] - lasted[minute + step_minutes] + 0.1F) / (lasted[minute] + 10);
  }
}

}  // namespace

std::size_t Crowd::add(std::size_t desktop) {
  desktops_.push_back(desktop);
  return desktops_.size() - 1;
}

void Crowd::advance(const History& history, Time step) {
  const Day day = day_of(zone_.local(step));
  if (!today_ || today_->day != day || step < counted_until_) {
    today_.reset();
    later_.reset();
    today_ = describe(day, history, zone_.at(day));
    counted_until_ = step_of(today_->start + step_length - 1s);
    lately_ = since_midnight_ = {};
    turnout_ = {};
  }
  for (; counted_until_ < step; counted_until_ += step_length) count_step(history);
}

const CrowdDay& Crowd::expected_on(Day day, const History& history) {
  if (day <= today_->day) return *today_;
  if (!later_ || later_->day != day) later_ = describe(day, history, today_->start);
  return *later_;
}

CrowdDay Crowd::describe(Day day, const History& history, Time known_until) const {
  CrowdDay crowd{day, zone_.at(day)};
  crowd.members.reserve(desktops_.size());
  Count yesterday;
  ByView known = ByView{} + 1e-3F;
  for (const std::size_t desktop : desktops_) {
    const Habits& habits = crowd.members.emplace_back(habits_for(day, history[desktop], known_until));
    // A desktop that was never observed adds nothing.
    const ByView weight = habits.days_observed / (habits.days_observed + 1);
    known += weight;
    yesterday = {yesterday.seen + habits.logons_yesterday, yesterday.usual + habits.logons_usual_yesterday};
    crowd.logons_a_day += weight * habits.logons_a_day;
    for (int step = 0; step < steps_per_day; ++step) {
      crowd.rate[step] += weight * habits.rate[0][step];
      crowd.in_session[step] += weight * habits.in_session[step];
    }
  }
  crowd.logons_a_day /= known;
  for (ByView& rate : crowd.rate) rate /= known;
  for (ByView& share : crowd.in_session) share /= known;
  crowd.turnout_yesterday = yesterday.ratio();
  count_returns(crowd, history, desktops_, known_until);
  return crowd;
}

void Crowd::count_step(const History& history) {
  constexpr float fading = 0.89F;  // a half-life of an hour
  const Interval step{counted_until_, counted_until_ + step_length};
  const int time = step_of_day(zone_.local(step.from));
  Count logons;
  Count sessions;
  for (std::size_t member = 0; member < desktops_.size(); ++member) {
    const DesktopHistory& desktop = history[desktops_[member]];
    const Habits& habits = today_->members[member];
    if (habits.days_observed[any_day] == 0 || time_covered(desktop.observed, step) < step_length / 2) continue;
    const auto begun = begun_before(desktop.sessions, step.from);
    const bool in_session = !begun.empty() && begun.back().to > step.from;
    sessions.seen += in_session ? 1 : 0;
    sessions.usual += habits.in_session[time][same_kind];
    if (in_session) continue;
    logons.seen += begun.size() < desktop.sessions.size() && desktop.sessions[begun.size()].from < step.to ? 1 : 0;
    logons.usual += habits.rate[0][time][same_kind];
  }
  lately_ = {lately_.seen * fading + logons.seen, lately_.usual * fading + logons.usual};
  since_midnight_ = {since_midnight_.seen + logons.seen, since_midnight_.usual + logons.usual};
  turnout_ = {lately_.ratio(), since_midnight_.ratio(), sessions.ratio()};
}

}  // namespace rouse
