#include <numeric>

#include "gradients.hpp"
#include "models/neural/cnn.hpp"
#include "models/neural/mlp.hpp"

namespace rouse {
namespace {

// No straight line parts these classes.
std::vector<int> same_sign(const Matrix& inputs) {
  std::vector<int> classes(inputs.rows);
  for (int row = 0; row < inputs.rows; ++row) classes[row] = inputs(row, 0) * inputs(row, 1) > 0 ? 1 : 0;
  return classes;
}

}  // namespace

TEST_CASE("the gradients of the MLP and the CNN match their losses") {
  std::mt19937 random{1};
  const Matrix inputs = uniform_matrix(4, 5, -1, 1, random);
  const Matrix targets = one_hot(std::vector{0, 2, 1, 2}, 3);
  Network networks[] = {make_mlp(5, std::vector{6, 7}, 3, Activation::tanh, random),
                        make_mlp(5, std::vector{6}, 3, Activation::relu, random),
                        make_cnn(5, 3, Activation::tanh, random)};
  for (Network& network : networks) test::check_gradients(network, inputs, targets);
}

TEST_CASE("the gradients of sigmoid outputs match their loss") {
  std::mt19937 random{2};
  Network network{Output::sigmoid};
  network.add(dense_layer(3, 2, random)).add(max_pool_layer(2, 2));
  test::check_gradients(network, uniform_matrix(5, 6, -1, 1, random), uniform_matrix(5, 2, 0, 1, random));
}

TEST_CASE("both networks learn classes that no straight line parts") {
  for (const Activation activation : {Activation::relu, Activation::tanh}) {
    std::mt19937 random{3};
    const Matrix inputs = uniform_matrix(600, 3, -2, 2, random);
    const Matrix unseen = uniform_matrix(300, 3, -2, 2, random);
    Network networks[] = {make_mlp(3, std::vector{32, 32}, 2, activation, random), make_cnn(3, 2, activation, random)};
    for (Network& network : networks) {
      train_network(network, inputs, one_hot(same_sign(inputs), 2), {.rate = 0.01F, .most_epochs = 40});
      const auto found = best_columns(network.probabilities(unseen));
      CHECK(std::inner_product(found.begin(), found.end(), same_sign(unseen).begin(), 0, std::plus{}, std::equal_to{}) >
            275);
    }
  }
}

TEST_CASE("training stops early on noise, and keeps its best epoch") {
  std::mt19937 random{4};
  const Matrix inputs = uniform_matrix(100, 20, -1, 1, random);
  const Matrix targets = one_hot(same_sign(uniform_matrix(100, 2, -1, 1, random)), 2);
  const auto trained = [&](int most_epochs, int& last_epoch) {
    std::mt19937 same{5};
    Network network = make_mlp(20, std::vector{64}, 2, Activation::relu, same);
    train_network(
        network, inputs, targets,
        {.rate = 0.01F, .most_epochs = most_epochs, .patience = 5, .on_epoch = [&](int epoch) { last_epoch = epoch; }});
    return network.probabilities(inputs).values;
  };
  int last_epoch = 0;
  const auto stopped = trained(100, last_epoch);
  CHECK(last_epoch < 30);
  CHECK(stopped == trained(last_epoch - 4, last_epoch));
}

}  // namespace rouse
