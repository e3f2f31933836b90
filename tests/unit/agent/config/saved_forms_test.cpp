#include <doctest/doctest.h>

#include "agent/config/settings.hpp"

namespace rouse {
namespace {

TEST_CASE("settings mean the same with any line ends, with no-break spaces and in UTF-16") {
  const std::string clean = "policy:\r\n  ready: 97%\r\n";
  std::string wide = "\xff\xfe";
  for (const char letter : clean) wide += {letter, '\0'};
  for (const std::string& text :
       std::vector<std::string>{clean, wide, "policy:\r  ready: 97%\r", "policy:\n\u00a0\u00a0ready:\u00a097%"}) {
    CHECK(parse_settings(text, "rouse.yaml").common.forecast.ready == doctest::Approx(0.97));
  }
}

TEST_CASE("a pattern in curly quotes is refused, since it would match nothing") {
  CHECK_THROWS_WITH(parse_settings("desktops:\n  - match: “vdi-*”\n", "rouse.yaml"),
                    doctest::Contains("rouse.yaml:2: curly quotes"));
}

}  // namespace
}  // namespace rouse
