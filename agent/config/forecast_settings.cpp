#include "agent/config/forecast_settings.hpp"

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"

namespace rouse {

const std::vector<Key<ForecastSettings>>& forecast_keys() {
  using S = ForecastSettings;
  static const std::vector<Key<S>> keys{
      {"policy.forecast", "blend", "What says when a desktop is needed.",
       [](S& s, const Node& v) { s.forecaster = parse_enum<Forecaster>(v.text(), forecaster_names); }},
      {"policy.ready", "95%", "The share of logons that should find their desktop ready.",
       [](S& s, const Node& v) {
         s.ready = within(parse_share(v.text()), 0.5, 0.999, "from 50% to 99.9%");
         s.cost_ratio.reset();
       }},
      {"policy.cost_ratio", "", "Instead of `ready`: how many idle half hours one cold logon is worth.",
       [](S& s, const Node& v) { s.cost_ratio = within(parse_number(v.text()), 1, 1e6, "from 1 to 1000000"); }},
  };
  return keys;
}

const std::vector<Key<TrainingSettings>>& training_keys() {
  using S = TrainingSettings;
  static const std::vector<Key<S>> keys{
      {"training.hazard", "7d", "How often the pooled model is retrained; sooner while history is short.",
       [](S& s, const Node& v) { s.hazard = within(parse_duration(v.text()), 1h, 8760h, "from 1h to 365d"); }},
      {"training.bamboo", "28d", "How often BAMBOO is retrained; sooner while history is short.",
       [](S& s, const Node& v) { s.bamboo = within(parse_duration(v.text()), 1h, 8760h, "from 1h to 365d"); }},
  };
  return keys;
}

}  // namespace rouse
