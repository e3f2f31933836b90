#pragma once

// The widest vector of the level being compiled. Private to this folder.

#include <cstring>

namespace rouse {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

template <class Number>
struct Lanes {
  static constexpr int count = vector_bytes / sizeof(Number);
  using Vector [[gnu::vector_size(vector_bytes)]] = Number;

  static Vector load(const Number* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
  }
  static void store(Number* to, Vector vector) { std::memcpy(to, &vector, sizeof vector); }
};

}  // namespace rouse
