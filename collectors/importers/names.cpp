#include "collectors/importers/names.hpp"

#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "collectors/importers/text_table.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string normalised(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string bytes;
  icu::Normalizer2::getNFKCInstance(status)->normalize(text, status).toUTF8String(bytes);
  return std::string{trimmed(bytes)};
}

}  // namespace

std::string folded(std::string_view name) {
  if (is_ascii(name)) return lower_ascii(trimmed(name));
  return normalised(icu::UnicodeString::fromUTF8(with_plain_characters(name)).toLower(icu::Locale::getRoot()));
}

std::string account_of(std::string_view user) {
  const std::string whole = folded(user);
  std::string_view account = whole;
  if (!account.ends_with('\\')) account = trimmed(account.substr(account.rfind('\\') + 1));
  if (account.find('\\') == std::string_view::npos) account = account.substr(0, account.find('@', 1));
  return std::string{trimmed(account)};
}

std::string_view machine_of(std::string_view name) {
  name = name.substr(name.rfind('\\') + 1);
  const bool address = name.find_first_not_of("0123456789.") == std::string_view::npos;
  return address ? name : name.substr(0, name.find('.'));
}

std::string with_plain_characters(std::string_view text) {
  if (is_ascii(text)) return std::string{text};
  return normalised(icu::UnicodeString::fromUTF8(text).findAndReplace(u"\u2212", u"-"));
}

void check_name(std::string_view name) {
  if (name.size() > most_name_bytes) {
    throw BadInput(fmt::format("the name {} is longer than the limit of {} bytes", excerpt(name), most_name_bytes));
  }
  std::string recoded;
  icu::UnicodeString::fromUTF8(name).toUTF8String(recoded);
  if (recoded != name || name.find('\0') != std::string_view::npos) {
    throw BadInput(fmt::format("the name {} is not UTF-8 text; save the file as UTF-8", excerpt(name)));
  }
}

}  // namespace rouse
