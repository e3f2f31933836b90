#include "agent/system/logging.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <array>

namespace rouse {
namespace {

// Writes one of these for each of spdlog's levels, from trace to off.
class LevelPrefix final : public spdlog::custom_flag_formatter {
 public:
  using Prefixes = std::array<std::string_view, spdlog::level::n_levels>;
  explicit LevelPrefix(const Prefixes& prefixes) : prefixes_(prefixes) {}

  void format(const spdlog::details::log_msg& message, const std::tm&, spdlog::memory_buf_t& line) override {
    line.append(prefixes_.at(message.level));
  }
  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<LevelPrefix>(prefixes_); }

 private:
  Prefixes prefixes_;
};

}  // namespace

void start_logging(bool verbose) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  if (std::getenv("JOURNAL_STREAM") != nullptr && isatty(STDERR_FILENO) == 0) {
    formatter->add_flag<LevelPrefix>('*', LevelPrefix::Prefixes{"<7>", "<7>", "<6>", "<4>", "<3>", "<2>", ""})
        .set_pattern("%*%v");
  } else {
    formatter->add_flag<LevelPrefix>('*', LevelPrefix::Prefixes{"", "", "", "warning: ", "error: ", "error: ", ""})
        .set_pattern("%T %*%v");
  }
  spdlog::set_default_logger(spdlog::stderr_logger_mt("rouse"));
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::info);
}

}  // namespace rouse
