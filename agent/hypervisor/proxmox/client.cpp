#include "agent/hypervisor/proxmox/client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>

#include "agent/hypervisor/await.hpp"
#include "agent/hypervisor/json_fields.hpp"
#include "agent/system/host_name.hpp"
#include "agent/system/http_client.hpp"
#include "models/values/text.hpp"

namespace rouse::proxmox {
namespace {

// A task goes on while pveproxy restarts, as it does each night.
constexpr Duration longest_silence = 1min;
constexpr std::string_view token_scheme = "PVEAPIToken=";

std::string this_node() { return host_name().substr(0, host_name().find('.')); }

// Read for each call, so that a new token needs no restart.
std::string api_token_in(const std::filesystem::path& file) {
  std::string token{trimmed(read_file(file, 4096))};
  if (token.starts_with(token_scheme)) token.erase(0, token_scheme.size());
  const bool one_word = std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; });
  if (!one_word || token.find('=', token.find('!', token.find('@'))) == std::string::npos) {
    throw std::runtime_error(file.string() + ": expected one line of the form USER@REALM!NAME=SECRET");
  }
  return token;
}

std::string encoded_form(const Form& form) {
  std::string body;
  for (const auto& [key, value] : form) body += (body.empty() ? "" : "&") + key + "=" + url_encoded(value);
  return body;
}

// Proxmox gives the cause of an error as the reason phrase of the status line.
std::size_t keep_status_line(char* bytes, std::size_t size, std::size_t count, void* kept) {
  const std::string_view line{bytes, size * count};
  if (line.starts_with("HTTP/")) *static_cast<std::string*>(kept) = trimmed(line.substr(line.find(' ') + 1, 500));
  return line.size();
}

const char* advice_on(int result) {
  return result == CURLE_PEER_FAILED_VERIFICATION
             ? ". Set hypervisor.proxmox.ca_file, and use a name from the certificate in hypervisor.proxmox.url"
             : "";
}

}  // namespace

Client::Client(ProxmoxSettings settings) : settings_(std::move(settings)) {
  if (settings_.node.empty()) settings_.node = this_node();
}

bool Client::is_local() const { return settings_.node == this_node(); }

std::string Client::node_path() const { return "/nodes/" + url_encoded(settings_.node); }

bool Client::holds(const std::string& privilege) {
  const boost::json::value by_path = call("GET", "/access/permissions?path=" + node_path(), {}, usual_deadline);
  const boost::json::value* held = by_path.as_object().if_contains(node_path());
  return held != nullptr && held->as_object().contains(privilege);
}

bool Client::began(const std::string& task) const {
  const std::string token = api_token_in(settings_.token_file);
  return task.ends_with(":" + token.substr(0, token.rfind('=')) + ":");
}

boost::json::value Client::get(const std::string& path, Millis deadline) {
  return call("GET", node_path() + "/" + path, {}, deadline);
}

void Client::put(const std::string& path, const Form& form) {
  call("PUT", node_path() + "/" + path, form, usual_deadline);
}

void Client::run_task(const std::string& path, const Form& form, Millis limit) {
  const std::string task{call("POST", node_path() + "/" + path, form, usual_deadline).as_string()};
  boost::json::object status;
  Uptime heard = read_clocks().uptime;
  const bool ended = await_within(limit, [&] {
    try {
      status = get("tasks/" + url_encoded(task) + "/status").as_object();
      heard = read_clocks().uptime;
    } catch (const std::exception&) {
      if (read_clocks().uptime - heard > longest_silence) throw;
    }
    return field_text(status, "status") == "stopped";
  });
  if (!ended) throw std::runtime_error("Proxmox has not finished the task " + task);
  const std::string result = field_text(status, "exitstatus");
  if (result != "OK" && !result.starts_with("WARNINGS")) {
    throw std::runtime_error(fmt::format("Proxmox's task {} failed: {}", field_text(status, "type"), result));
  }
}

// Keeps a TLS connection open between calls. libcurl lets only one thread at a time use such a share.
Client::Connection Client::borrow() {
  const std::lock_guard lock{mutex_};
  if (idle_.empty()) {
    idle_.emplace_back(curl_share_init(), curl_share_cleanup);
    curl_share_setopt(idle_.back().get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
  }
  Connection connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

boost::json::value Client::call(const char* method, const std::string& path, const Form& form, Millis deadline) {
  const Connection connection = borrow();
  std::string status_line;
  HttpReply reply;
  {
    HttpTransfer transfer{
        {.method = method,
         .url = settings_.url + "/api2/json" + path,
         .headers = {fmt::format("Authorization: {}{}", token_scheme, api_token_in(settings_.token_file))},
         .body = encoded_form(form),
         .deadline = deadline,
         .ca_file = settings_.ca_file}};
    curl_easy_setopt(transfer.handle(), CURLOPT_SHARE, connection.get());
    curl_easy_setopt(transfer.handle(), CURLOPT_HEADERFUNCTION, keep_status_line);
    curl_easy_setopt(transfer.handle(), CURLOPT_HEADERDATA, &status_line);
    const int result = curl_easy_perform(transfer.handle());
    try {
      reply = transfer.finish(result);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}{}", settings_.url, error.what(), advice_on(result)));
    }
  }
  {
    const std::lock_guard lock{mutex_};
    idle_.push_back(connection);
  }
  if (reply.status != 200) {
    throw std::runtime_error(fmt::format("Proxmox answered {} {} with {}{}", method, path, status_line,
                                         reply.status == 401 ? "; check " + settings_.token_file.string() : ""));
  }
  boost::json::error_code error;
  boost::json::value parsed = boost::json::parse(reply.body, error);
  if (!parsed.is_object()) throw std::runtime_error(settings_.url + " does not answer as Proxmox VE does");
  return std::move(parsed.get_object()["data"]);
}

}  // namespace rouse::proxmox
