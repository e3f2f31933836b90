#include "models/neural/network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace rouse {
namespace {

void apply_softmax(std::span<float> row) {
  const float largest = largest_of(row);
  float sum = 0;
  for (float& value : row) sum += value = std::exp(std::max(value - largest, -30.0F));
  for (float& value : row) value /= sum;
}

Matrix run_forward(Network& network, Matrix batch, std::mt19937* noise) {
  for (const auto& layer : network.layers) batch = layer->forward(std::move(batch), noise);
  if (network.output == Output::softmax) {
    for (std::ptrdiff_t row = 0; row < batch.rows; ++row) apply_softmax(batch.row(row));
  } else {
    for (float& value : batch.values) value = 1 / (1 + std::exp(std::min(-value, 30.0F)));
  }
  return batch;
}

double cross_entropy(Output output, const Matrix& probabilities, const Matrix& targets) {
  const auto surprise = [](double probability) { return -std::log(std::max(probability, 1e-12)); };
  double sum = 0;
  for (std::size_t index = 0; index < targets.values.size(); ++index) {
    sum += targets.values[index] * surprise(probabilities.values[index]);
    if (output == Output::sigmoid) sum += (1 - targets.values[index]) * surprise(1 - probabilities.values[index]);
  }
  return sum / targets.rows;
}

std::vector<int> row_range(std::ptrdiff_t from, std::ptrdiff_t to) {
  std::vector<int> rows(to - from);
  std::iota(rows.begin(), rows.end(), static_cast<int>(from));
  return rows;
}

// A parameter with Adam's moments, and its value in the best epoch.
struct Tracked {
  Parameter* parameter;
  std::vector<float> best = parameter->value.values;
  std::vector<float> mean = std::vector<float>(best.size());
  std::vector<float> square = mean;
};

}  // namespace

Network& Network::add(std::unique_ptr<Layer> layer) {
  layers.push_back(std::move(layer));
  return *this;
}

std::vector<Parameter*> Network::parameters() {
  std::vector<Parameter*> all;
  for (const auto& layer : layers) std::ranges::copy(layer->parameters(), std::back_inserter(all));
  return all;
}

Matrix Network::probabilities(const Matrix& inputs) {
  constexpr std::ptrdiff_t batch = 256;  // layers keep their inputs, so this bounds the memory
  Matrix all;
  for (std::ptrdiff_t row = 0; row < inputs.rows; row += batch) {
    const auto rows = row_range(row, std::min(row + batch, inputs.rows));
    const Matrix part = run_forward(*this, chosen_rows(inputs, rows), nullptr);
    all.rows += part.rows;
    all.columns = part.columns;
    all.values.insert(all.values.end(), part.values.begin(), part.values.end());
  }
  return all;
}

double Network::learn(Matrix inputs, const Matrix& targets, std::mt19937* noise) {
  Matrix gradient = run_forward(*this, std::move(inputs), noise);
  const double loss = cross_entropy(output, gradient, targets);
  // For both outputs, the loss's gradient by the last layer's values is probability − target.
  for (std::size_t index = 0; index < targets.values.size(); ++index) {
    gradient.values[index] = (gradient.values[index] - targets.values[index]) / targets.rows;
  }
  for (std::size_t layer = layers.size(); layer-- > 0;) gradient = layers[layer]->backward(std::move(gradient));
  return loss;
}

void train_network(Network& network, const Matrix& inputs, const Matrix& targets, const Descent& descent) {
  const auto kept = inputs.rows - static_cast<std::ptrdiff_t>(descent.held_out * inputs.rows);
  std::vector<int> order = row_range(0, kept);
  const std::vector<int> held_out = kept < inputs.rows ? row_range(kept, inputs.rows) : order;
  const Matrix held_inputs = chosen_rows(inputs, held_out);
  const Matrix held_targets = chosen_rows(targets, held_out);
  std::vector<Tracked> tracked;
  for (Parameter* parameter : network.parameters()) tracked.push_back({parameter});

  std::mt19937 random{descent.seed};
  double best_loss = std::numeric_limits<double>::infinity();
  int steps = 0;
  for (int epoch = 0, best_epoch = 0; epoch < descent.most_epochs && epoch <= best_epoch + descent.patience; ++epoch) {
    if (descent.on_epoch) descent.on_epoch(epoch);
    std::ranges::shuffle(order, random);
    for (std::ptrdiff_t first = 0; first < kept; first += descent.batch) {
      const auto rows = std::span{order}.subspan(first, std::min<std::ptrdiff_t>(descent.batch, kept - first));
      network.learn(chosen_rows(inputs, rows), chosen_rows(targets, rows), &random);
      ++steps;
      for (auto& [parameter, best, mean, square] : tracked) {
        apply_adam({parameter->value.values, parameter->gradient.values, mean, square, descent.rate, steps});
      }
    }
    const double loss = cross_entropy(network.output, network.probabilities(held_inputs), held_targets);
    if (!(loss < best_loss)) continue;
    best_loss = loss;
    best_epoch = epoch;
    for (Tracked& one : tracked) one.best = one.parameter->value.values;
  }
  for (Tracked& one : tracked) one.parameter->value.values = std::move(one.best);
}

}  // namespace rouse
