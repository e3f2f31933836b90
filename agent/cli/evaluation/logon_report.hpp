#pragma once

#include "models/evaluation/logon/logon_figures.hpp"

namespace rouse {

struct LogonComparison {
  const LogonTrial& trial;
  Zone zone;
  std::size_t desktops_left_out = 0;
  std::vector<LogonMethod> methods;
  std::vector<double> cpu_seconds;                    // by method: training and scoring
  std::array<std::vector<MethodFigures>, 2> figures;  // by SlotKind, then by method
};

void print_logon_comparison(const LogonComparison& comparison);
void print_logon_comparison_json(const LogonComparison& comparison);

}  // namespace rouse
