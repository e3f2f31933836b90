#include "agent/web/pages.hpp"

#include <algorithm>

namespace rouse {
namespace {

struct WebAsset {
  std::string_view name;
  std::string_view text;
};

constexpr WebAsset web_assets[] = {
#include "web_assets.inc"
};

const char* content_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}

}  // namespace

std::optional<Response> web_asset(const Request& request, std::string_view page) {
  const bool is_asset = request.path.size() == 2 && request.path[0] == "assets" && !request.path[1].ends_with(".html");
  if (request.method != "GET" || !(is_asset || request.path.empty())) return std::nullopt;
  const auto* asset = std::ranges::find(web_assets, is_asset ? request.path[1] : page, &WebAsset::name);
  if (asset == std::end(web_assets)) throw HttpError(404, "there is no such file");
  return prepared_response(std::string{asset->text}, content_type_of(asset->name));
}

}  // namespace rouse
