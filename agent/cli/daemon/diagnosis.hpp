#pragma once

#include "agent/config/settings.hpp"

namespace rouse {

enum class Ability { unknown, yes, no };

struct Finding {
  Ability able = Ability::yes;
  std::string advice;
};

struct Diagnosis {
  std::string name;
  Finding seen;
  Finding saved;
  Finding woken;
};

struct HostDiagnosis {
  std::vector<Diagnosis> desktops;
  int not_selected = 0;
  std::string save_images;  // where they lie, in a sentence
};

// Asks the hypervisor and the guests, and changes nothing. It needs no daemon.
HostDiagnosis diagnose_host(const Settings& settings);

}  // namespace rouse
