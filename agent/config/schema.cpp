#include "agent/config/schema.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "agent/config/units.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

// The keys that may stand directly in the section whose path, with its closing dot, is `prefix`.
std::vector<std::string> keys_under(const std::string& prefix, const Bindings& bindings) {
  std::vector<std::string> keys;
  for (const Binding& binding : bindings) {
    if (!binding.path.starts_with(prefix)) continue;
    std::string key = binding.path.substr(prefix.size(), binding.path.find('.', prefix.size()) - prefix.size());
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(std::move(key));
  }
  return keys;
}

[[noreturn]] void refuse_unknown(const Node& entry, const std::string& prefix, const Bindings& bindings) {
  const auto elsewhere = std::ranges::find_if(
      bindings, [&](const Binding& binding) { return ("." + binding.path).ends_with("." + entry.key); });
  entry.refuse(fmt::format("unknown key \"{}\"; {}", printable(prefix + entry.key.substr(0, 80)),
                           elsewhere == bindings.end()
                               ? suggestion(entry.key, keys_under(prefix, bindings))
                               : fmt::format("did you mean \"{}\"? Check the indentation", elsewhere->path)));
}

void read_entries(const Node& section, const std::string& prefix, const Bindings& bindings,
                  std::vector<std::string>& seen) {
  if (section.kind == Node::Kind::empty) return;
  if (section.kind != Node::Kind::map) {
    section.refuse(fmt::format("{}expected \"key: value\" lines, with a space after the colon, such as \"{}: ...\"",
                               prefix.empty() ? "" : section.key + ": ", keys_under(prefix, bindings).front()));
  }
  for (const Node& entry : section.children) {
    const std::string path = prefix + entry.key;
    const auto binding = std::ranges::find(bindings, path, &Binding::path);
    if (binding == bindings.end()) {
      if (keys_under(path + ".", bindings).empty()) refuse_unknown(entry, prefix, bindings);
      read_entries(entry, path + ".", bindings, seen);
      continue;
    }
    if (std::ranges::find(seen, path) != seen.end()) entry.refuse("duplicate key \"" + path + "\"; keep one of them");
    seen.push_back(path);
    try {
      binding->set(entry);
    } catch (const PlacedError&) {
      throw;
    } catch (const BadInput& error) {
      entry.refuse(path + ": " + error.what());
    }
  }
}

}  // namespace

void read_section(const Node& section, const Bindings& bindings) {
  std::vector<std::string> seen;
  read_entries(section, "", bindings, seen);
}

}  // namespace rouse
