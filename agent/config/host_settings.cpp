#include "agent/config/host_settings.hpp"

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"

namespace rouse {

const std::vector<Key<HostSettings>>& host_keys() {
  using S = HostSettings;
  static const std::vector<Key<S>> keys{
      {"host.sample", "5s", "How often CPU, memory, swap, disk and pressure are sampled.",
       [](S& s, const Node& v) { s.sample = within(parse_millis(v.text()), 50ms, 5min, "from 50ms to 5m"); }},
      {"host.probe", "1m", "How often the baseline tasks are timed.",
       [](S& s, const Node& v) { s.probe = within(parse_millis(v.text()), 200ms, 24h, "from 200ms to 1d"); }},
  };
  return keys;
}

}  // namespace rouse
