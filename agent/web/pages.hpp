#pragma once

#include <optional>

#include "agent/api/http/message.hpp"

namespace rouse {

// The embedded file that the request asks for, with `page` at "/". They hold no data, so they need no token.
std::optional<Response> web_asset(const Request& request, std::string_view page);

}  // namespace rouse
