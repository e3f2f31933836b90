#pragma once

// What MLRNN and H-ELM share: hidden layers that are fixed without gradient descent, under a linear read-out.

#include "models/neural/matrix.hpp"

namespace rouse {

// x·weights + bias
struct Affine {
  Matrix weights;
  Matrix bias;  // one row

  Matrix operator()(const Matrix& input) const;
  // Makes the output `factor` times as large.
  void scale(float factor);
  void serialize(auto& archive) { archive(weights, bias); }
};

// The papers write a layer as X̃·W, where X̃ is X with a last column that holds `constant`.
Matrix with_constant(const Matrix& input, float constant);
Affine split_bias(Matrix weights, float constant);

// Maps each column to [0,1], and returns the least value (first row) and the factor (second row) that did so.
Matrix normalise_columns(Matrix& matrix);

enum class Transfer { unit_clamp, cluster, tanh };

struct Stage {
  Affine affine;
  Transfer transfer{};

  void serialize(auto& archive) { archive(affine, transfer); }
};

// Its weights are large, and hidden values differ little from their means. So the means are taken off first: folded
// into the bias, they would drown the sum in float32's rounding.
struct ReadOut {
  Matrix means;  // one row
  Affine affine;

  Matrix operator()(Matrix hidden) const;
  void serialize(auto& archive) { archive(means, affine); }
};

struct Stack {
  std::vector<Stage> stages;
  ReadOut read_out;

  // A column for each class.
  Matrix scores(Matrix inputs) const;
  void serialize(auto& archive) { archive(stages, read_out); }
};

struct StackTask {
  Matrix inputs;            // in [0,1], in time order
  Matrix targets;           // one-hot
  std::vector<int> hidden;  // the sizes of the auto-encoder layers, and last of the random layer
  unsigned seed = 1;
};

}  // namespace rouse
