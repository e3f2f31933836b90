#include "agent/config/host_settings.hpp"

#include <fmt/format.h>

#include <sstream>

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t most_class_bounds = 19;

ClassBound parse_class_bound(std::string_view text) {
  constexpr struct {
    std::string_view suffix;
    double size;
    ClassBound::Unit unit;
  } units[] = {{"x", 1, ClassBound::Unit::idle_times}, {"×", 1, ClassBound::Unit::idle_times}, {"ms", 1e3}, {"s", 1}};
  for (const auto& [suffix, size, unit] : units) {
    if (text.ends_with(suffix)) return {parse_number(text.substr(0, text.size() - suffix.size())) / size, unit};
  }
  return {parse_number(text)};
}

std::vector<ClassBound> two_class_bounds(const Node& value) {
  std::vector<std::string> texts;
  for (const Node& item : value.items()) texts.push_back(item.text());
  std::vector<ClassBound> bounds = parse_class_bounds(fmt::format("{}", fmt::join(texts, ",")));
  if (bounds.size() != 2) throw BadInput("needs two bounds: where busy begins, and where overloaded does");
  return bounds;
}

}  // namespace

std::vector<ClassBound> parse_class_bounds(std::string_view text) {
  std::vector<ClassBound> bounds;
  std::istringstream items{lower_ascii(text)};
  for (std::string item; std::getline(items, item, ',');) {
    const ClassBound bound = parse_class_bound(trimmed(item));
    if (!bounds.empty() && bound.unit != bounds.back().unit) throw BadInput("mixes times and multiples");
    if (bound.value <= (bounds.empty() ? 0 : bounds.back().value)) {
      throw BadInput("the bounds must be above 0 and rising, as in 0.035,0.07 or 2x,4x");
    }
    bounds.push_back(bound);
  }
  within(bounds.size(), 1, most_class_bounds, "from 1 to 19 bounds");
  return bounds;
}

const std::vector<Key<HostSettings>>& host_keys() {
  using S = HostSettings;
  static const std::vector<Key<S>> keys{
      {"host.sample", "5s", "How often CPU, memory, swap, disk and pressure are sampled.",
       [](S& s, const Node& v) { s.sample = within(parse_millis(v.text()), 50ms, 5min, "from 50ms to 5m"); }},
      {"host.probe", "1m", "How often the baseline tasks are timed; at most once a sample.",
       [](S& s, const Node& v) { s.probe = within(parse_millis(v.text()), 200ms, 24h, "from 200ms to 1d"); }},
      {"host.model", "mlrnn", "What learns the host's state: `mlrnn` or `helm`.",
       [](S& s, const Node& v) { s.model = parse_enum<StateLearner>(v.text(), state_learner_names); }},
      {"host.classes", default_class_bounds,
       "The probe times at which the host is busy, and overloaded: multiples of its idle time, or times such as "
       "`35ms, 70ms`.",
       [](S& s, const Node& v) { s.classes = two_class_bounds(v); }},
  };
  return keys;
}

}  // namespace rouse
