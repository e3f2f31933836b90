#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

enum class Role { read, broker, admin, desktop };
inline constexpr std::array role_names{"read", "broker", "admin", "desktop"};

struct Caller {
  Role role = Role::read;
  std::string desktop_id;  // the only one that a desktop's token speaks for

  bool operator==(const Caller&) const = default;
};

// Throws BadInput unless the file can be read, and holds only what can stand in a header.
std::string read_token(const std::filesystem::path& file);

// The tokens in a state folder: read.token, broker.token, admin.token, and desktop-tokens/ID.token.
class Tokens {
 public:
  // Makes the shared ones among `roles` that are missing.
  Tokens(std::filesystem::path folder, std::vector<Role> roles);

  // Only digests are compared, so the time taken tells nothing of any token. The shared tokens' files are read again
  // each second, so replacing or deleting one takes effect by itself.
  std::optional<Caller> identify(const std::string& token);
  // The caller's token, which is made if there is none or `anew` is set.
  std::string issue(const Caller& caller, bool anew);
  void reload();

 private:
  std::filesystem::path file_of(const Caller& caller) const;
  void load(const Caller& caller);

  std::filesystem::path folder_;
  std::vector<Role> roles_;
  std::map<std::string, Caller> callers_;     // by digest
  std::set<std::filesystem::path> unusable_;  // which have been warned of
  Uptime next_read_{};
};

}  // namespace rouse
