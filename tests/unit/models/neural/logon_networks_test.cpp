#include "gradients.hpp"
#include "models/neural/deep_miml.hpp"
#include "models/neural/elman.hpp"

namespace rouse {

TEST_CASE("the Elman network's gradients reach back through every step") {
  std::mt19937 random{1};
  Network network = make_elman(5, random);
  test::check_gradients(network, uniform_matrix(6, 9, -1, 1, random), uniform_matrix(6, 1, 0, 1, random));
}

TEST_CASE("DeepMIML has the right gradients, and gives a bag the same labels in any order") {
  std::mt19937 random{1};
  Network network = make_deep_miml(2, 3, 2, Activation::tanh, random);
  test::check_gradients(network, uniform_matrix(6, 6, -1, 1, random), uniform_matrix(6, 2, 0, 1, random));
  const Matrix chances = network.probabilities({2, 6, {1, 2, 3, -1, 0, 1, -1, 0, 1, 1, 2, 3}});
  REQUIRE(chances.columns == 2);
  CHECK(chances(0, 0) == doctest::Approx(chances(1, 0)));
  CHECK(chances(0, 1) == doctest::Approx(chances(1, 1)));
}

}  // namespace rouse
