#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

using Table = std::vector<std::vector<std::string>>;

// Prints rows in aligned columns. Cells are made printable, and columns of numbers align to the right.
void print_table(const Table& rows);

// Tells standard error how far a long command is: on one line of a terminal, or else a line every few seconds.
// A command that ends within a second prints nothing.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  ~Progress();
  void show(std::string_view activity, double share_done);

 private:
  Uptime next_;
  bool on_terminal_;
  bool shown_ = false;
};

}  // namespace rouse
