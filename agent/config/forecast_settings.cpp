#include "agent/config/forecast_settings.hpp"

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"

namespace rouse {

double parse_ready_rate(std::string_view text) { return within(parse_share(text), 0.5, 0.999, "from 50% to 99.9%"); }

const std::vector<Key<ForecastSettings>>& forecast_keys() {
  using S = ForecastSettings;
  static const std::vector<Key<S>> keys{
      {"policy.forecast", "blend",
       "What says when a desktop is needed: a model (`blend`, `hazard`, `bamboo`) or a rule (`history`, `usual-time`, "
       "`schedule`, `timeout`, `always-on`).",
       [](S& s, const Node& v) { s.forecaster = parse_enum<Forecaster>(v.text(), forecaster_names); }},
      {"policy.ready", "95%", "The share of logons that should find their desktop ready.",
       [](S& s, const Node& v) {
         s.ready = parse_ready_rate(v.text());
         s.cost_ratio.reset();
       }},
      {"policy.cost_ratio", "", "Instead of `ready`: how many idle half hours one cold logon is worth.",
       [](S& s, const Node& v) { s.cost_ratio = within(parse_number(v.text()), 1, 1e6, "from 1 to 1000000"); }},
      {"policy.ready_floor", "", "The share that each desktop should reach by itself. It costs idle time.",
       [](S& s, const Node& v) { s.ready_floor = parse_ready_rate(v.text()); }},
      {"policy.timeout", "2h", "How long a desktop stays on after its user leaves, under a rule or with no model.",
       [](S& s, const Node& v) { s.timeout = within(parse_duration(v.text()), 0s, 720h, "from 0s to 30d"); }},
      {"policy.history.days", "14", "The `history` rule looks at this many days.",
       [](S& s, const Node& v) { s.history.days = parse_count(v.text(), 1, 112); }},
      {"policy.history.at_least", "1", "It runs a desktop when this many of them had a logon near the time of day.",
       [](S& s, const Node& v) { s.history.at_least = parse_count(v.text(), 1, 112); }},
      {"policy.history.within", "1h", "How near.",
       [](S& s, const Node& v) { s.history.within = within(parse_duration(v.text()), 1min, 8h, "from 1m to 8h"); }},
      {"policy.history.same_weekday", "false", "Count only days of the same weekday.",
       [](S& s, const Node& v) { s.history.same_weekday = parse_switch(v.text()); }},
      {"policy.usual_time.lead", "30m", "The `usual-time` rule has a desktop ready this long before its usual logon.",
       [](S& s, const Node& v) { s.usual_time.lead = within(parse_duration(v.text()), 0s, 12h, "from 0s to 12h"); }},
      {"policy.usual_time.hold", "2h", "And keeps it on this long.",
       [](S& s, const Node& v) { s.usual_time.hold = within(parse_duration(v.text()), 1min, 24h, "from 1m to 1d"); }},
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
      {"training.memory", "512MiB", "The most that one training may take. One that needs more fails, with an alert.",
       [](S& s, const Node& v) {
         s.memory_bytes =
             within(parse_bytes(v.text()), std::int64_t{1} << 20, std::int64_t{1} << 40, "from 1MiB to 1TiB");
       }},
  };
  return keys;
}

}  // namespace rouse
