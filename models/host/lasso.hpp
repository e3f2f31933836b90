#pragma once

#include "models/neural/matrix.hpp"

namespace rouse {

enum class LassoSigns { any, non_negative };

// Zᵀ for the Z that minimises ‖AZ − X‖² + 0.001·‖Z‖₁, after so many steps of FISTA (Beck and Teboulle, 2009).
Matrix solve_lasso(const Matrix& a, const Matrix& x, LassoSigns signs, int steps);

}  // namespace rouse
