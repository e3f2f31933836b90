#include "agent/hypervisor/json_fields.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <charconv>

namespace rouse {

std::string field_text(const boost::json::object& object, std::string_view key) {
  const auto* value = object.if_contains(key);
  if (value == nullptr || value->is_null()) return "";
  return value->is_string() ? std::string{value->get_string()} : boost::json::serialize(*value);
}

std::optional<double> field_amount(const boost::json::object& object, std::string_view key) {
  const std::string text = field_text(object, key);
  double amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  if (error == std::errc{} && end == text.data() + text.size() && amount >= 0 && amount <= 0x1p60) return amount;
  return std::nullopt;
}

}  // namespace rouse
