#include "cli/options/settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "cli/io/input_file.h"

namespace voxelforge::cli {
namespace {

constexpr std::size_t kMaxConfigBytes = 1 << 20;

/// One option, as one source gives it.
struct Setting {
  const Option& option;
  std::vector<std::string> values;
  /// For messages.
  std::string place;
};

using SettingList = std::vector<Setting>;

SettingList readEnvironment(const Options& options) {
  SettingList source;
  for (const Option& option : options) {
    const std::string name = "VOXELFORGE_" + absl::AsciiStrToUpper(absl::StrReplaceAll(
                                                 option.name.substr(2), {{"-", "_"}}));
    if (const char* value = std::getenv(name.c_str()); value != nullptr && *value != '\0') {
      source.push_back({option, {value}, name});
    }
  }
  return source;
}

/// The value as it would follow a flag.
std::string textOf(const toml::node& value, const std::string& place) {
  if (value.is_string()) {
    return **value.as_string();
  }
  if (value.is_integer()) {
    return fmt::to_string(**value.as_integer());
  }
  if (value.is_floating_point()) {
    return fmt::to_string(**value.as_floating_point());
  }
  if (value.is_boolean()) {
    return fmt::to_string(**value.as_boolean());
  }
  throw UsageError(place + ": expected a string, a number, true or false");
}

toml::table parseConfig(const std::string& path) {
  try {
    return toml::parse(InputFile(path).readAll(kMaxConfigBytes));
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}: {}. The file is TOML, with lines such as key = \"text\"",
                                 path, error.source().begin.line, error.description()));
  }
}

SettingList readConfig(const Options& options, const std::string& path) {
  SettingList source;
  for (const auto& [key, value] : parseConfig(path)) {
    const std::string place = fmt::format("{}:{}: {}", path, key.source().begin.line, key.str());
    const std::string name = "--" + absl::StrReplaceAll(std::string(key.str()), {{"_", "-"}});
    const auto option = std::ranges::find(options, name, &Option::name);
    if (option == options.end() || name == configOption().name) {
      throw UsageError(place + ": there is no such setting");
    }
    if (std::ranges::any_of(source,
                            [&](const Setting& other) { return other.option.name == name; })) {
      throw UsageError(place + ": it is given twice");
    }
    Setting& setting = source.emplace_back(Setting{*option, {}, place});
    if (!option->repeatable || !value.is_array()) {
      setting.values.push_back(textOf(value, place));
      continue;
    }
    for (const toml::node& item : *value.as_array()) {
      setting.values.push_back(textOf(item, place));
    }
  }
  return source;
}

/// False for a switch that is turned off, and for an empty list.
bool isGiven(const Setting& setting) {
  bool isOn = !setting.values.empty();
  if (isOn && setting.option.value.empty() && !absl::SimpleAtob(setting.values.back(), &isOn)) {
    throw UsageError(setting.place + ": expected true or false");
  }
  return isOn;
}

}  // namespace

Option configOption() { return {"--config", "FILE", "Read settings from this TOML file"}; }

Arguments withSettings(const Options& options, Arguments::Values flags) {
  Arguments::Values values = std::move(flags);
  Arguments::Places places;
  std::set<std::string> turnedOff;
  const auto fillFrom = [&](const SettingList& source) {
    std::set<std::string> settledGroups;
    for (const Option& option : options) {
      if (!option.group.empty() && values.contains(option.name)) {
        settledGroups.insert(option.group);
      }
    }
    for (const Setting& setting : source) {
      const Option& option = setting.option;
      if (!isGiven(setting)) {
        turnedOff.insert(option.name);
      } else if (!turnedOff.contains(option.name) && !settledGroups.contains(option.group) &&
                 values.try_emplace(option.name, setting.values).second) {
        places[option.name] = setting.place;
      }
    }
  };

  fillFrom(readEnvironment(options));
  if (const auto config = values.find(configOption().name); config != values.end()) {
    fillFrom(readConfig(options, config->second.back()));
  }
  for (const Option& option : options) {
    if (option.required && !values.contains(option.name)) {
      throw UsageError(option.name + " is required");
    }
  }
  return Arguments(std::move(values), std::move(places));
}

}  // namespace voxelforge::cli
