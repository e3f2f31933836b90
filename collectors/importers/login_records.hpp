#pragma once

// Linux's record of logins, as a table with the columns of the format "login records". Both tables keep their input.

#include "collectors/importers/text_table.hpp"

namespace rouse {

// The file /var/log/wtmp of an x86-64 machine.
bool looks_like_wtmp(std::string_view bytes);
TextTable parse_wtmp(std::string bytes, std::string file);

struct WtmpFile {
  std::string name;
  std::string bytes;  // which look like wtmp
};

// Files that follow each other in time become one, so that a session can begin before a rotation and end after it.
// If any overlap, they are from several machines, and all stay apart.
std::vector<WtmpFile> join_rotations(std::vector<WtmpFile> files);

// What `last -w` prints with `--time-format iso` or `-F`.
bool looks_like_last(std::string_view text);
TextTable parse_last(std::string text, std::string file);

}  // namespace rouse
