#include "field/op_spec.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "field/op.h"

namespace VoxelForgeCore::detail {

OpSpec::OpSpec(const OpType& opType, std::string where)
    : type(&opType), id(opType.name), path(std::move(where)) {
  for (const Parameter& parameter : opType.parameters) {
    values.push_back({parameter.initial});
  }
}

const OpSpec::Value& OpSpec::value(std::string_view name) const {
  const auto row = std::ranges::find(type->parameters, name, &Parameter::name);
  if (row == type->parameters.end()) {
    throw std::logic_error("the table of " + std::string(type->name) + " has no parameter " +
                           quote(name));
  }
  return values[static_cast<std::size_t>(row - type->parameters.begin())];
}

OpSpec::Value& OpSpec::value(std::string_view name) {
  return const_cast<Value&>(std::as_const(*this).value(name));
}

void OpSpec::requireOrder(std::string_view low, std::string_view high) const {
  if (number(low) > number(high)) {
    fail("has " + std::string(low) + " (" + formatNumber(number(low)) + ") above " +
         std::string(high) + " (" + formatNumber(number(high)) + ")");
  }
}

void OpSpec::fail(const std::string& cause) const {
  throw InputError(path, std::string(type->name) + " " + cause);
}

}  // namespace VoxelForgeCore::detail
