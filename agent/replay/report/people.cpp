#include <fmt/format.h>

#include <algorithm>

#include "agent/replay/report/markup.hpp"
#include "agent/replay/report/sections.hpp"

namespace rouse {
namespace {

constexpr std::array heat_map_days{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};

struct ServedUser {
  std::string name;
  std::vector<std::string> desktops;
  Figures figures;
};

std::vector<ServedUser> served_users(const Report& report) {
  std::map<std::string, ServedUser> users;
  std::span<const Session> rest = report.log.sessions;
  for (const ReplayedDesktop& desktop : report.result.desktops) {
    std::map<std::string, std::vector<Time>> logons;
    for (; !rest.empty() && rest[0].desktop == desktop.name; rest = rest.subspan(1)) {
      if (report.replay.period().contains(rest[0].logon)) logons[rest[0].user].push_back(rest[0].logon);
    }
    for (const auto& [account, times] : logons) {
      const std::string name = account.empty() ? "Unnamed on " + desktop.name : account;
      ServedUser& user = users.try_emplace(name, ServedUser{name}).first->second;
      user.desktops.push_back(desktop.name);
      user.figures += figures_of(times, {}, desktop.timeline, report.replay.period(), report.replay.boot());
    }
  }
  std::vector<ServedUser> listed;
  listed.reserve(users.size());
  for (auto& [name, user] : users) listed.push_back(std::move(user));
  return listed;
}

std::string served_user_row(const ServedUser& user) {
  std::string where;
  if (user.desktops.size() > 1) {
    where = fmt::format("<small>{} desktops</small>", user.desktops.size());
  } else if (user.desktops[0] != user.name) {
    where = fmt::format("<small><bdi>{}</bdi></small>", html_text(user.desktops[0]));
  }
  return fmt::format("<tr><th scope=\"row\"><bdi>{}</bdi>{}</th><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                     html_text(user.name), where, user.figures.cold_logons, user.figures.logons,
                     percent_text(user.figures.ready_rate()));
}

}  // namespace

std::string logon_heat_map(const Report& report) {
  std::array<std::array<int, 24>, 7> logons{};
  int most = 1;
  for (const Session& session : report.log.sessions) {
    if (!report.replay.period().contains(session.logon)) continue;
    const LocalTime local = report.log.zone.local(session.logon);
    most = std::max(most, ++logons.at(weekday_of(day_of(local))).at(time_of_day(local) / 1h));
  }
  std::string html = "<table class=\"heat\"><tr><td></td>";
  for (int hour = 0; hour < 24; hour += 3) html += fmt::format(R"(<th colspan="3" scope="col">{:02}</th>)", hour);
  for (std::size_t day = 0; day < logons.size(); ++day) {
    html += fmt::format("</tr>\n<tr><th scope=\"row\">{}</th>", heat_map_days.at(day));
    for (int hour = 0; const int count : logons.at(day)) {
      // Even one logon shows against the empty cells.
      const double shade = count == 0 ? 0 : 0.12 + 0.88 * count / most;
      html += fmt::format(R"(<td style="--shade:{:.2f}" title="{} {:02}:00, logons: {}"></td>)", shade,
                          heat_map_days.at(day), hour++, count);
    }
  }
  return html + fmt::format(R"(</tr></table><p class="legend"><span>0<i class="ramp"></i>{}</span></p>)",
                            number_of(most, "logon"));
}

std::string worst_served_users(const Report& report) {
  constexpr std::size_t most_listed = 10;
  std::vector<ServedUser> users = served_users(report);
  const std::size_t everyone = users.size();
  std::erase_if(users, [](const ServedUser& user) { return user.figures.cold_logons == 0; });
  if (users.empty()) return "<p>Nobody would have waited.</p>";
  std::ranges::sort(users, {}, [](const ServedUser& user) {
    return std::tuple{-user.figures.cold_logons, user.figures.ready_rate(), std::string_view{user.name}};
  });
  std::string rows;
  for (const ServedUser& user : std::span{users}.first(std::min(users.size(), most_listed)))
    rows += served_user_row(user);
  return fmt::format(
      "<p>{} of {} would have waited at least once, for up to {} each time. These waited most often.</p>\n"
      "<table class=\"figures\"><thead><tr><th>User</th><th>Waits</th><th>Logons</th><th>Ready rate</th></tr></thead>\n"
      "<tbody>{}</tbody></table>",
      grouped_number(users.size()), number_of(everyone, "user"), spoken_duration(report.replay.boot()), rows);
}

}  // namespace rouse
