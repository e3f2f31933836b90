#pragma once

#include "models/host/stack.hpp"

namespace rouse {

// Ridge regression of the targets on the last hidden layer H, both centred, with α·trace(HᵀH)/columns added to the
// diagonal. α is the one of 1e-2, 1e-4 … 1e-10 that best predicts the last quarter of the rows from the rest. It is
// solved in float64, since H's condition number reaches 1e8.
ReadOut fit_read_out(Matrix hidden, Matrix targets);

}  // namespace rouse
