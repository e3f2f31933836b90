#include "agent/api/exposition.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/values/text.hpp"

namespace rouse {

Exposition& Exposition::family(std::string_view name, std::string_view help, std::string_view type) {
  family_ = name;
  fmt::format_to(std::back_inserter(text_), "# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  return *this;
}

Exposition& Exposition::add(double value, std::initializer_list<Label> labels) {
  text_ += family_;
  char separator = '{';
  for (const Label& label : labels) {
    text_ += std::exchange(separator, ',');
    text_.append(label.name).append("=\"");
    for (const char letter : printable(label.value)) {
      if (letter == '"' || letter == '\\') text_ += '\\';
      text_ += letter;
    }
    text_ += '"';
  }
  fmt::format_to(std::back_inserter(text_), "{} {}\n", labels.size() > 0 ? "}" : "", value);
  return *this;
}

}  // namespace rouse
