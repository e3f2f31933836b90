#include "agent/system/digest.hpp"

#include <fmt/format.h>
#include <gnutls/crypto.h>

#include <array>
#include <vector>

namespace rouse {

// GnuTLS, because libvirt has loaded it anyway; OpenSSL's digests would bring in a MiB of provider tables.
std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  if (gnutls_hash_fast(GNUTLS_DIG_SHA256, bytes.data(), bytes.size(), digest.data()) != 0) {
    throw std::runtime_error("SHA-256 is not available");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (gnutls_rnd(GNUTLS_RND_KEY, random.data(), bytes) != 0)
    throw std::runtime_error("no random numbers are available");
  return fmt::format("{:02x}", fmt::join(random, ""));
}

}  // namespace rouse
