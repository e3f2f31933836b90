#pragma once

namespace rouse {

// Whether Rouse acts by itself. Wake requests are served in each.
enum class Standing {
  acting,
  paused,
  releasing,  // paused, and waking all that it put to sleep
};

inline bool is_paused(Standing standing) { return standing != Standing::acting; }

}  // namespace rouse
