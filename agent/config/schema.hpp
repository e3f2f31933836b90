#pragma once

// A table of keys is the one source of a file's defaults, its validation and its reference page.

#include <functional>
#include <string>
#include <vector>

#include "agent/config/document.hpp"

namespace rouse {

template <class Target>
struct Key {
  const char* path;                   // "policy.busy.cpu"
  const char* initial;                // its default, as an admin would type it; empty if it has none
  const char* meaning;                // Markdown, for the reference page
  void (*set)(Target&, const Node&);  // throws BadInput
};

// A key tied to the value that it sets.
struct Binding {
  std::string path;
  std::function<void(const Node&)> set;
};
using Bindings = std::vector<Binding>;

template <class Target>
void bind_keys(Bindings& bindings, const std::vector<Key<Target>>& keys, Target& target) {
  for (const auto& key : keys) {
    bindings.push_back({key.path, [&target, set = key.set](const Node& node) { set(target, node); }});
  }
}

template <class Target>
void set_defaults(const std::vector<Key<Target>>& keys, Target& target) {
  for (const auto& key : keys) {
    if (*key.initial != '\0') key.set(target, Node{.kind = Node::Kind::scalar, .scalar = key.initial});
  }
}

// Sets each value in the section. Refuses unknown keys and bad values with their file and line.
void read_section(const Node& section, const Bindings& bindings);

// Throws BadInput unless the value lies within the bounds, which `range` puts in words: "from 1s to 5m".
template <class Value>
Value within(Value value, std::type_identity_t<Value> least, std::type_identity_t<Value> most, const char* range) {
  if (value < least || value > most) throw BadInput(std::string{"must be "} + range);
  return value;
}

}  // namespace rouse
