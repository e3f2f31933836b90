#include "agent/api/parameters.hpp"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "agent/config/units.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

std::string scalar_text(const boost::json::value& value, const std::string& name) {
  if (value.is_structured()) throw BadInput(name + ": expected text, a number or true or false");
  return value.is_string() ? std::string{value.get_string()} : boost::json::serialize(value);
}

void add_body(Arguments& parameters, const std::string& body) {
  boost::json::error_code error;
  const boost::json::value parsed = boost::json::parse(body, error);
  if (error || !parsed.is_object())
    throw BadInput("the body must be a JSON object" + (error ? ": " + error.message() : ""));
  for (const auto& member : parsed.get_object()) {
    const std::string name{member.key()};
    if (member.value().is_array()) {
      for (const auto& item : member.value().get_array()) parameters.given[name].push_back(scalar_text(item, name));
    } else if (!member.value().is_null()) {
      parameters.given[name].push_back(scalar_text(member.value(), name));
    }
  }
}

}  // namespace

Arguments parameters_of(const Request& request, std::initializer_list<std::string> known) {
  Arguments parameters;
  for (const auto& [name, text] : request.query) parameters.given[name].push_back(text);
  if (!trimmed(request.body).empty()) add_body(parameters, request.body);
  for (const auto& [name, values] : parameters.given) {
    if (std::ranges::find(known, name) != known.end()) continue;
    throw BadInput("unknown parameter \"" + name.substr(0, 80) + "\"" +
                   (known.size() > 0 ? "; " + suggestion(name, known) : ""));
  }
  return parameters;
}

}  // namespace rouse
