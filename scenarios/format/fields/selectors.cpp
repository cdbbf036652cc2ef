#include <fmt/core.h>

#include "input/fields/simple_bindings.h"
#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

void check_operands(const Requirement& slot, const Value& value) {
  const auto refuse = [&](std::string_view needs) {
    throw InputError(value.where(), fmt::format("the operator `{}` takes {}", name_of(slot.op), needs),
                     "Change `values`, or the operator.");
  };
  switch (slot.op) {
    case SelectorOperator::kIn:
    case SelectorOperator::kNotIn:
      if (slot.values.empty()) refuse("at least one value");
      break;
    case SelectorOperator::kExists:
    case SelectorOperator::kDoesNotExist:
      if (!slot.values.empty()) refuse("no values");
      break;
    case SelectorOperator::kGt:
    case SelectorOperator::kLt:
      if (slot.values.size() != 1 || !parse_number(slot.values.front())) refuse("one number");
      break;
  }
}

}  // namespace

Binding requirement(Requirement& slot) {
  return then(sparse(map_of({{"key", text(slot.key), "A label.", kRequired},
                             {"operator", choice(slot.op), "How it is tested.", kRequired},
                             {"values", list(slot.values, text), "What it is tested against."}})),
              [&slot](const Value& value, Reading&) { check_operands(slot, value); });
}

}  // namespace scalerace::fields
