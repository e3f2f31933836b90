#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1", 0);  // property tests are seeded, unless the caller chooses otherwise
  return doctest::Context{argc, argv}.run();
}
