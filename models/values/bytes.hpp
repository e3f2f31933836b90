#pragma once

// Models and training jobs as bytes. A type takes part by having `void serialize(auto& archive)`; only the files that
// convert need this header, which is slow to compile.

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>
#include <string_view>

namespace rouse {

std::string to_bytes(const auto& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

// Throws std::runtime_error if the bytes end early.
template <class T>
T from_bytes(std::string_view bytes) {
  std::istringstream stream{std::string{bytes}};
  T value{};
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace rouse
