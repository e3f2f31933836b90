#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "models/values/bad_input.hpp"

namespace rouse {

// BadInput that already names its file and line.
struct PlacedError : BadInput {
  using BadInput::BadInput;
};

// One value of a YAML file, which knows where it stands.
struct Node {
  enum class Kind { empty, scalar, list, map };

  Kind kind = Kind::empty;
  std::string key;  // in the map that holds it: lower case, with _ for -
  std::string scalar;
  std::vector<Node> children;
  std::string file;
  int line = 0;

  // Throws BadInput unless this is a single value.
  const std::string& text() const;
  // A list's items. A single value is a list of one, and "none" is an empty list.
  std::vector<Node> items() const;
  // A list of sections, each of which begins with a key such as `first_key`.
  std::vector<Node> entries(std::string_view first_key) const;
  // The text as a path; a relative one starts from the file's folder.
  std::filesystem::path path() const;

  [[noreturn]] void refuse(std::string_view cause) const;

  // Each item through `parse`, so that an error names the item's own line.
  auto each(auto parse) const {
    std::vector<decltype(parse(text()))> values;
    for (const Node& item : items()) {
      try {
        values.push_back(parse(item.text()));
      } catch (const BadInput& error) {
        item.refuse(key + ": " + error.what());
      }
    }
    return values;
  }
};

// Refuses bad syntax, duplicate keys, and files past the limits on size, depth and values.
Node parse_document(const std::string& text, const std::string& file);
Node read_document(const std::filesystem::path& file);

}  // namespace rouse
