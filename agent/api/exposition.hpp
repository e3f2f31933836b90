#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace rouse {

// A page of metrics in Prometheus's text format. Begin a family, and then add its samples.
class Exposition {
 public:
  static constexpr auto content_type = "text/plain; version=0.0.4; charset=utf-8";

  struct Label {
    std::string_view name;
    std::string_view value;  // any text
  };

  Exposition& gauge(std::string_view name, std::string_view help) { return family(name, help, "gauge"); }
  Exposition& counter(std::string_view name, std::string_view help) { return family(name, help, "counter"); }
  Exposition& add(double value, std::initializer_list<Label> labels = {});

  const std::string& text() const { return text_; }

 private:
  Exposition& family(std::string_view name, std::string_view help, std::string_view type);

  std::string text_;
  std::string family_;
};

}  // namespace rouse
