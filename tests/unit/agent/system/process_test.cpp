#include "agent/system/process.hpp"

#include <doctest/doctest.h>

namespace rouse {

TEST_CASE("a process gets its input, environment and arguments as they are") {
  const ProcessResult result =
      run_process({.arguments = {"sh", "-c", R"sh(cat; echo "$WORD $0"; echo a >&2; echo b >&2; exit 3)sh", "$(id) ;"},
                   .environment = {"WORD=x y"},
                   .input = "in "});
  CHECK(result.status == 3);
  CHECK(result.output == "in x y $(id) ;\n");
  CHECK(result.errors == "b");
}

TEST_CASE("a process that hangs, floods or does not exist is an error") {
  CHECK_THROWS_WITH(run_process({.arguments = {"sleep", "100"}, .deadline = 20ms}), "sleep did not finish within 1s");
  CHECK_THROWS_WITH(run_process({.arguments = {"yes"}, .output_limit_bytes = 1000}), "yes wrote more than 1000 bytes");
  CHECK_THROWS_WITH(run_process({.arguments = {"/no/such"}}), "cannot run /no/such: No such file or directory");
}

}  // namespace rouse
