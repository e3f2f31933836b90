#include "agent/cli/daemon/control.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <iostream>

#include "agent/cli/daemon/client.hpp"
#include "agent/cli/daemon/reports.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/system/http_client.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

DaemonClient client_for(const Arguments& arguments) { return DaemonClient{state_dir_for(arguments)}; }

std::string desktop_path(const Arguments& arguments) { return "desktops/" + url_encoded(*arguments.text("DESKTOP")); }

int report(const Arguments& arguments, const boost::json::value& answer, const std::function<void()>& in_words) {
  if (arguments.has(json_option.name)) {
    fmt::print("{}\n", boost::json::serialize(answer));
  } else {
    in_words();
  }
  return 0;
}

int post_for_desktop(const Arguments& arguments, const char* action, const boost::json::object& body) {
  const auto desktop = client_for(arguments).post(desktop_path(arguments) + action, body);
  return report(arguments, desktop, [&] { print_desktop(desktop); });
}

void confirm_discard(const std::string& name) {
  const std::string warning = fmt::format(
      "This discards the saved memory of {}: whatever was open and unsaved on it is lost.", printable(name));
  if (isatty(STDIN_FILENO) == 0) throw BadInput(warning + " Confirm with --yes.");
  fmt::print(stderr, "{}\nType its name to confirm: ", warning);
  std::string typed;
  if (!std::getline(std::cin, typed) || trimmed(typed) != name)
    throw std::runtime_error("not confirmed; nothing was changed");
}

}  // namespace

int show_status(const Arguments& arguments) {
  const DaemonClient client = client_for(arguments);
  auto status = client.get("status");
  const auto desktops = client.get("desktops").at("desktops");
  status.as_object()["desktop_list"] = desktops;
  return report(arguments, status, [&] { print_status(status, desktops); });
}

int show_why(const Arguments& arguments) {
  const DaemonClient client = client_for(arguments);
  auto desktop = client.get(desktop_path(arguments));
  const auto events = client.get("events?limit=8&desktop=" + url_encoded(*arguments.text("DESKTOP"))).at("events");
  desktop.as_object()["events"] = events;
  return report(arguments, desktop, [&] { print_why(desktop, events); });
}

int wake_desktop(const Arguments& arguments) {
  const Duration wait = arguments.has("--no-wait") ? 0s : arguments.get("--timeout", parse_duration).value_or(6min);
  return post_for_desktop(arguments, "/wake", {{"wait", wait.count()}});
}

int hold_desktop(const Arguments& arguments) {
  if (arguments.has("--for") == arguments.has("--lift"))
    throw BadInput("give either --for, such as --for 8h, or --lift");
  return post_for_desktop(arguments, "/hold",
                          {{"for", arguments.get("--for", parse_duration).value_or(0s).count()},
                           {"note", printable(arguments.text("--note").value_or(""))}});
}

int pause_daemon(const Arguments& arguments) {
  return report(arguments, client_for(arguments).post("pause", {}), [] {
    fmt::print(
        "Paused: Rouse stops and starts nothing by itself until \"rouse resume\". Wake requests are still served.\n");
  });
}

int resume_daemon(const Arguments& arguments) {
  const auto status = client_for(arguments).post("resume", {});
  return report(arguments, status,
                [&] { fmt::print("Resumed, in {} mode.\n", status.at("mode").as_string().c_str()); });
}

int recover_desktop(const Arguments& arguments) {
  if (const auto source = arguments.text("--retire"))
    return post_for_desktop(arguments, "/recover", {{"retire", printable(*source)}});
  if (arguments.has("--keep")) return post_for_desktop(arguments, "/recover", {{"keep", true}});
  if (!arguments.has("--yes"))
    confirm_discard(std::string{client_for(arguments).get(desktop_path(arguments)).at("name").as_string()});
  return post_for_desktop(arguments, "/recover", {{"discard", true}});
}

int show_token(const Arguments& arguments) {
  const auto role = arguments.text("ROLE");
  const auto desktop = arguments.text("--desktop");
  if (role.has_value() == desktop.has_value())
    throw BadInput("give either a role (read, broker or admin) or --desktop NAME");
  const std::string path = role ? "tokens/" + url_encoded(*role) : "desktops/" + url_encoded(*desktop) + "/token";
  const auto answer = client_for(arguments).post(path, {{"rotate", arguments.has("--rotate")}});
  return report(arguments, answer, [&] { fmt::print("{}\n", answer.at("token").as_string().c_str()); });
}

}  // namespace rouse
