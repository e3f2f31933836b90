#include "agent/api/tokens.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "agent/system/descriptor.hpp"
#include "agent/system/digest.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t shortest_token = 16;

// Empty if the file is missing or holds nothing fit to be a token.
std::string token_in(const std::filesystem::path& file) {
  try {
    std::string token = read_token(file);
    return token.size() >= shortest_token ? token : "";
  } catch (const BadInput&) {
    return "";
  }
}

void replace_file(const std::filesystem::path& file, const std::string& text) {
  std::filesystem::create_directories(file.parent_path());
  const std::string draft = file.string() + ".new";
  const Descriptor out{open(draft.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0600), draft};
  out.write_all(text);
  out.check(fsync(out.get()) == 0);
  std::filesystem::rename(draft, file);
}

}  // namespace

std::string read_token(const std::filesystem::path& file) {
  std::string text{trimmed(read_file(file, 4096))};
  if (text.empty() || !std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    throw BadInput(file.string() + ": expected one line of plain ASCII, with only the token on it");
  }
  return text;
}

Tokens::Tokens(std::filesystem::path folder, std::vector<Role> roles)
    : folder_(std::move(folder)), roles_(std::move(roles)) {
  for (const Role role : roles_) {
    if (!std::filesystem::exists(file_of({role}))) issue({role}, false);
  }
  reload();
}

std::filesystem::path Tokens::file_of(const Caller& caller) const {
  if (caller.role != Role::desktop) return folder_ / (std::string{name_of(caller.role, role_names)} + ".token");
  if (caller.desktop_id.find('/') != std::string::npos)
    throw std::runtime_error("a desktop whose id has a / can have no token");
  return folder_ / "desktop-tokens" / (caller.desktop_id + ".token");
}

void Tokens::load(const Caller& caller) {
  const std::filesystem::path file = file_of(caller);
  if (const std::string token = token_in(file); !token.empty()) {
    callers_.emplace(sha256_hex(token), caller);
    unusable_.erase(file);
  } else if (unusable_.insert(file).second) {
    spdlog::warn(
        "{} admits nobody: it must be readable by the service, and hold one line of at least {} ASCII characters.",
        printable(file.string()), shortest_token);
  }
}

void Tokens::reload() {
  callers_.clear();
  next_read_ = {};
  std::error_code none;
  for (const auto& file : std::filesystem::directory_iterator{folder_ / "desktop-tokens", none}) {
    if (file.path().extension() == ".token") load({Role::desktop, file.path().stem()});
  }
}

std::optional<Caller> Tokens::identify(const std::string& token) {
  if (const Uptime now = read_clocks().uptime; now >= next_read_) {
    next_read_ = now + 1s;
    std::erase_if(callers_, [](const auto& entry) { return entry.second.role != Role::desktop; });
    for (const Role role : roles_) load({role});
  }
  const auto found = callers_.find(sha256_hex(token));
  return found == callers_.end() ? std::nullopt : std::optional{found->second};
}

std::string Tokens::issue(const Caller& caller, bool anew) {
  if (std::string old = token_in(file_of(caller)); !old.empty() && !anew) return old;
  std::string token = random_hex(24);
  replace_file(file_of(caller), token + "\n");
  // The file may have been deleted or edited since the token in force was read from it.
  std::erase_if(callers_, [&](const auto& entry) { return entry.second == caller; });
  callers_[sha256_hex(token)] = caller;
  return token;
}

}  // namespace rouse
