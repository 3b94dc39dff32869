#include "cli/io/json_text.h"

#include <nlohmann/json.hpp>

namespace voxelforge::cli {

using Json = nlohmann::json;

std::string quoteJson(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string stringField(const std::string& json, const char* name) {
  // The text is one that the core has refused, perhaps as too large to build.
  constexpr std::size_t kLongestText = 262'144;
  if (json.size() > kLongestText) {
    return "";
  }
  const auto object = Json::parse(json, nullptr, /*allow_exceptions=*/false,
                                  /*ignore_comments=*/true);
  const auto field = object.find(name);
  return field != object.end() && field->is_string() ? field->get<std::string>() : "";
}

}  // namespace voxelforge::cli
