#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace rouse {

// Owns a file descriptor.
class Descriptor {
 public:
  // Takes the result of a system call, and throws its error, naming `what`, if it failed.
  Descriptor(int number, std::string what) : number_(number), what_(std::move(what)) { check(number >= 0); }
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int get() const { return number_; }
  // A short path to the same file, for as long as this lives.
  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }

  void check(bool succeeded) const {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), what_);
  }
  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(number_, bytes.data(), bytes.size());
      check(written >= 0);
      bytes.remove_prefix(written);
    }
  }

 private:
  int number_;
  std::string what_;
};

}  // namespace rouse
