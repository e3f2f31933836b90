#include "models/logon/hazard/hazard_network.hpp"

#include <Eigen/Core>
#include <numeric>

#include "models/neural/matrix.hpp"

namespace rouse {
namespace {

constexpr std::ptrdiff_t input_count = hazard_feature_count;
constexpr std::ptrdiff_t unit_count = HazardNetwork::units;
constexpr std::ptrdiff_t batch_rows = 128;
constexpr std::size_t most_updates = 5000;
constexpr float first_rate = 0.01F;  // it falls in a line to 0
constexpr float weight_decay = 0.2F;
constexpr float noise_size = 0.9F;  // in standard deviations, at most

using Inputs = Eigen::Array<float, input_count, 1>;
using Hidden = Eigen::Array<float, unit_count, 1>;

struct Standard {
  HazardFeatures centre{};
  HazardFeatures scale{};
};

Standard standard_of(std::span<const HazardFeatures> rows) {
  std::array<double, input_count> sums{};
  std::array<double, input_count> squares{};
  for (const HazardFeatures& row : rows) {
    for (std::ptrdiff_t input = 0; input < input_count; ++input) {
      sums[input] += row[input];
      squares[input] += row[input] * row[input];
    }
  }
  Standard standard;
  for (std::ptrdiff_t input = 0; input < input_count; ++input) {
    const double mean = sums[input] / static_cast<double>(rows.size());
    const double variance = squares[input] / static_cast<double>(rows.size()) - mean * mean;
    standard.centre[input] = static_cast<float>(mean);
    standard.scale[input] = static_cast<float>(1 / std::sqrt(std::max(variance, 0.01)));
  }
  return standard;
}

// Weights with what Adam keeps about them.
struct Learned {
  Matrix value;
  float decay = 0;
  Matrix gradient{value.rows, value.columns};
  Matrix mean = gradient;
  Matrix square = gradient;

  void descend(float rate, int update) {
    Eigen::ArrayXf::Map(value.values.data(), std::ssize(value.values)) *= 1 - rate * decay;
    apply_adam({value.values, gradient.values, mean.values, square.values, rate, update});
  }
};

class NetworkInTraining {
 public:
  NetworkInTraining(float share_of_logons, std::mt19937& random)
      : weights_{uniform_matrix(input_count, unit_count, -0.1F, 0.1F, random), weight_decay},
        output_{uniform_matrix(1, unit_count, -0.1F, 0.1F, random), weight_decay},
        direct_{{1, input_count}, weight_decay} {
    bias_.value(0, 0) = std::log(share_of_logons / (1 - share_of_logons));
  }

  void learn(const Matrix& batch, std::span<const float> labels, float rate) {
    Matrix hidden = product(batch.grid(), weights_.value.grid());
    Matrix errors = product(batch.grid(), direct_.value.grid().transposed());
    for (std::ptrdiff_t row = 0; row < batch.rows; ++row) {
      errors(row, 0) = backpropagate(hidden.row(row), errors(row, 0), labels[row]);
    }
    add_product(batch.grid().transposed(), hidden.grid(), weights_.gradient.grid());
    add_product(errors.grid().transposed(), batch.grid(), direct_.gradient.grid());
    ++updates_;
    for (Learned* part : {&weights_, &hidden_bias_, &output_, &direct_, &bias_}) part->descend(rate, updates_);
  }

  // The same function, of rows that are not standardised.
  HazardNetwork for_raw_rows(const Standard& standard) const {
    HazardNetwork network{.bias = bias_.value(0, 0)};
    std::ranges::copy(hidden_bias_.value.values, network.hidden_bias.begin());
    std::ranges::copy(output_.value.values, network.output.begin());
    for (std::ptrdiff_t input = 0; input < input_count; ++input) {
      network.direct[input] = direct_.value(0, input) * standard.scale[input];
      network.bias -= network.direct[input] * standard.centre[input];
      for (std::ptrdiff_t unit = 0; unit < unit_count; ++unit) {
        network.weights[input][unit] = weights_.value(input, unit) * standard.scale[input];
        network.hidden_bias[unit] -= network.weights[input][unit] * standard.centre[input];
      }
    }
    return network;
  }

 private:
  // Replaces one row's x·weights with the loss's gradient by it, and returns the gradient by the margin.
  float backpropagate(std::span<float> hidden, float direct_term, float label) {
    using Row = Eigen::Map<Hidden>;
    Row active{hidden.data()};
    const Row output{output_.value.values.data()};
    active = (active + Row{hidden_bias_.value.values.data()}).max(0);
    const float margin = direct_term + bias_.value(0, 0) + (active * output).sum();
    const float error = (1 / (1 + std::exp(-margin)) - label) / batch_rows;
    bias_.gradient(0, 0) += error;
    Row{output_.gradient.values.data()} += error * active;
    active = error * output * (active * 1e30F).min(1);  // the last factor is the rectifier's slope, with no branch
    Row{hidden_bias_.gradient.values.data()} += active;
    return error;
  }

  Learned weights_;
  Learned hidden_bias_{{1, unit_count}};
  Learned output_;
  Learned direct_;
  Learned bias_{{1, 1}};
  int updates_ = 0;
};

}  // namespace

float HazardNetwork::margin(const HazardFeatures& features) const {
  const auto row = Inputs::Map(features.data()).matrix();
  const Hidden hidden = (Eigen::Matrix<float, unit_count, input_count>::Map(weights[0].data()) * row).array() +
                        Hidden::Map(hidden_bias.data());
  return bias + row.dot(Inputs::Map(direct.data()).matrix()) + (hidden.max(0) * Hidden::Map(output.data())).sum();
}

HazardNetwork fit_hazard_network(std::span<const HazardFeatures> rows, std::span<const float> labels,
                                 std::span<const std::uint32_t> chosen, unsigned seed) {
  const auto updates = static_cast<int>(std::min(most_updates, 500 + chosen.size() / 24));
  std::mt19937 random{seed};
  const Standard standard = standard_of(rows);
  const Matrix noise = uniform_matrix(1024, input_count, -noise_size, noise_size, random);
  NetworkInTraining network{(std::reduce(labels.begin(), labels.end()) + 1) / static_cast<float>(rows.size() + 2),
                            random};
  Matrix batch{batch_rows, input_count};
  std::array<float, batch_rows> batch_labels{};
  for (int update = 0; update < updates; ++update) {
    std::array<std::uint32_t, batch_rows> drawn{};
    for (std::uint32_t& index : drawn) index = chosen[random() % chosen.size()];
    const auto first_noise = static_cast<std::ptrdiff_t>(random() % (noise.rows - batch_rows));
    for (std::ptrdiff_t row = 0; row < batch_rows; ++row) {
      Inputs::Map(batch.row(row).data()) =
          (Inputs::Map(rows[drawn[row]].data()) - Inputs::Map(standard.centre.data())) *
              Inputs::Map(standard.scale.data()) +
          Inputs::Map(noise.row(first_noise + row).data());
      batch_labels[row] = labels[drawn[row]];
    }
    network.learn(batch, batch_labels, first_rate * (1 - static_cast<float>(update) / static_cast<float>(updates)));
  }
  return network.for_raw_rows(standard);
}

}  // namespace rouse
