// A libFuzzer target for every reader of logs; the first bytes of an input choose the parser, as they do for a file.
// bench/fuzz_logs.sh builds and runs it. Built as a plain program, it runs the files that it is given.

#include <cstdint>
#include <cstdlib>

#include "../tests/support/log_rules.hpp"
#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rouse;
  static const LogOptions options{.zone = Zone::named("Europe/Amsterdam")};
  const std::string bytes(data, data + size);
  parse_timestamp(bytes);
  parse_elapsed(bytes, 1h);
  try {
    const SessionLog log = parse_log(bytes, "log", options);
    if (!test::broken_rule(log).empty()) std::abort();
    for (const Session& session : log.sessions) {
      if (account_of(session.user) != session.user) std::abort();  // it would change on its way to another host
    }
  } catch (const BadInput&) {
    return 0;
  }
  return 0;
}

#ifndef ROUSE_LIBFUZZER
int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    const std::string bytes = rouse::read_file(argv[index], rouse::most_table_bytes);
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }
}
#endif
