#pragma once

#include <array>
#include <span>

namespace rouse {

struct CalibrationCase {
  float score;
  float usual;  // the log-odds of use in such a slot on that desktop, over the training weeks
  bool in_use;
};

// Platt scaling for a whole pool, since one desktop has too few held-out logons for a curve of its own:
// log-odds = usual + a + b·score + c·usual. With few cases it stays near `usual`.
struct ScoreCalibration {
  std::array<double, 3> coefficients{};

  static ScoreCalibration fit(std::span<const CalibrationCase> cases);
  double margin(float score, float usual) const;
  void serialize(auto& archive) { archive(coefficients); }
};

}  // namespace rouse
