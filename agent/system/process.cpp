#include "agent/system/process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "agent/system/descriptor.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

pid_t spawn(const ProcessCall& call, const Descriptor& input, const Descriptor& output, const Descriptor& errors) {
  std::vector<char*> arguments = c_strings(call.arguments);
  arguments.push_back(nullptr);
  std::vector<char*> environment = c_strings(call.environment);
  for (char** variable = environ; *variable != nullptr; ++variable) environment.push_back(*variable);
  environment.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.get(), STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + call.arguments.front());
  return child;
}

std::size_t length_of(const Descriptor& file) { return lseek(file.get(), 0, SEEK_CUR); }

}  // namespace

ProcessResult run_process(const ProcessCall& call) {
  // Files in memory, where pipes would need all three ends served at once.
  const Descriptor input{memfd_create("input", MFD_CLOEXEC), "memfd_create"};
  const Descriptor output{memfd_create("output", MFD_CLOEXEC), "memfd_create"};
  const Descriptor errors{memfd_create("errors", MFD_CLOEXEC), "memfd_create"};
  input.write_all(call.input);
  lseek(input.get(), 0, SEEK_SET);

  const pid_t child = spawn(call, input, output, errors);
  const Uptime deadline = read_clocks().uptime + call.deadline;
  int status = 0;
  for (Millis pause = 1ms; waitpid(child, &status, WNOHANG) == 0; pause = std::min(pause + 1ms, 100ms)) {
    const bool flooding = length_of(output) + length_of(errors) > call.output_limit_bytes;
    if (flooding || read_clocks().uptime >= deadline) {
      kill(-child, SIGKILL);
      waitpid(child, &status, 0);
      throw std::runtime_error(
          flooding ? fmt::format("{} wrote more than {} bytes", call.arguments.front(), call.output_limit_bytes)
                   : fmt::format("{} did not finish within {}", call.arguments.front(),
                                 format_duration(std::chrono::ceil<Duration>(call.deadline))));
    }
    std::this_thread::sleep_for(pause);
  }
  const std::string all_errors = read_file(errors.path(), call.output_limit_bytes);
  const std::string_view lines = trimmed(all_errors);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(output.path(), call.output_limit_bytes), std::string{lines.substr(lines.rfind('\n') + 1, 300)}};
}

}  // namespace rouse
