#pragma once

#include "collectors/importers/text_table.hpp"

namespace rouse {

inline constexpr std::size_t most_json_bytes = std::size_t{256} << 20;

// Whether the text opens as an object, or as a list of them.
bool looks_like_json(std::string_view text);

// Reads records: a list of objects, OData pages with theirs under "value", or one object after another. Nested members
// become columns such as "User.UserName", and a record with a list of "Connections" gives a row for each.
TextTable parse_json_table(std::string_view text, std::string file);

}  // namespace rouse
