#pragma once

#include <string>
#include <string_view>

namespace rouse {

std::string sha256_hex(std::string_view bytes);
std::string random_hex(std::size_t bytes);

}  // namespace rouse
