#include "expr/function_table.h"

#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace tieout::expr {
namespace {

const std::map<std::string, Function, std::less<>>& Table() {
  static const auto kTable = [] {
    std::map<std::string, Function, std::less<>> table;
    for (const auto family :
         {ArithmeticFunctions, BinaryFunctions, ComparisonFunctions, ConditionalFunctions, DateFieldFunctions,
          DateShiftFunctions, DateTextFunctions, MathFunctions, NestedFunctions, PatternFunctions, TextFunctions}) {
      for (const Function& function : family()) {
        for (const std::string& name : Split(function.names, ',')) {
          Ensure(table.emplace(name, function).second, "each function has a name of its own");
        }
      }
    }
    return table;
  }();
  return kTable;
}

}  // namespace

Function Plain(std::string_view names, std::vector<Type> parameters, Type result, Kernel kernel, size_t optional) {
  const size_t count = parameters.size();
  return {names, count - optional, count,
          [parameters = std::move(parameters), result = std::move(result), kernel = std::move(kernel)](Call& call) {
            for (size_t index = 0; index < call.size(); ++index) call.Want(index, parameters[index]);
            return call.Apply(result, kernel);
          }};
}

const Function* FindFunction(std::string_view name) {
  const auto found = Table().find(name);
  return found == Table().end() ? nullptr : &found->second;
}

std::vector<std::string> FunctionNames() {
  std::vector<std::string> names;
  for (const auto& [name, function] : Table()) {
    if (name[0] >= 'a' && name[0] <= 'z' && name.find(' ') == std::string::npos) names.push_back(name);
  }
  return names;
}

}  // namespace tieout::expr
