#include "models/logon/bamboo/calibration.hpp"

#include <Eigen/Cholesky>

#include "models/trees/boosted_trees.hpp"

namespace rouse {

double ScoreCalibration::margin(float score, float usual) const {
  return usual + coefficients[0] + coefficients[1] * score + coefficients[2] * usual;
}

// Newton's method, with steps kept short so that it cannot overshoot.
ScoreCalibration ScoreCalibration::fit(std::span<const CalibrationCase> cases) {
  const Eigen::Vector3d ridge{0.1, 0.02, 4};
  ScoreCalibration calibration;
  Eigen::Map<Eigen::Vector3d> coefficients{calibration.coefficients.data()};
  for (int round = 0; round < 50; ++round) {
    Eigen::Vector3d gradient = ridge.cwiseProduct(coefficients);
    Eigen::Matrix3d hessian = ridge.asDiagonal();
    for (const auto [score, usual, in_use] : cases) {
      const Eigen::Vector3d inputs{1, score, usual};
      const double chance = chance_of_margin(calibration.margin(score, usual));
      gradient += (chance - (in_use ? 1 : 0)) * inputs;
      hessian += chance * (1 - chance) * inputs * inputs.transpose();
    }
    const Eigen::Vector3d step = hessian.llt().solve(gradient);
    coefficients -= step / std::max(1.0, step.norm() / 2);
    if (step.norm() < 1e-4) break;
  }
  return calibration;
}

}  // namespace rouse
