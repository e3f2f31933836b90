#pragma once

#include <string>
#include <string_view>

namespace rouse {

inline constexpr std::size_t most_name_bytes = 256;

// One spelling for all that differ only in letter case, width or how accents are encoded.
std::string folded(std::string_view name);

// The folded account name, without DOMAIN\ or @realm. Those that same_user takes for one have the same.
std::string account_of(std::string_view user);

// A Windows or DNS machine name without its domain: CORP\VDI-01 and VDI-01.corp.example are VDI-01.
std::string_view machine_of(std::string_view name);

// Text with full-width digits, narrow spaces and the like replaced by their plain forms.
std::string with_plain_characters(std::string_view text);

// Throws BadInput if the name is too long, or is not UTF-8 text.
void check_name(std::string_view name);

}  // namespace rouse
