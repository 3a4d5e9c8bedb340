#include "checks/dry_run.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "expr/unbound.h"

namespace tieout {

void CheckExpressions(const Suite& suite) {
  Problems problems;
  for (const Check& check : suite.checks) {
    const bool fetches_rows = std::ranges::count(check.type->keys, "mask", &Key::name) > 0;
    for (const Node& member : check.definition.children) {
      const Side side = member.key.starts_with("compare_") ? kRight : kLeft;
      const std::string key = member.key.substr(side == kRight ? std::string_view("compare_").size() : 0);
      const bool has_aggregates = Among(key, {"measure", "expression"});
      const bool is_expression =
          has_aggregates || Among(key, {"filter", "where", "set"}) || (key == "by" && IsExpression(member.text));
      // The other types send a database its own SQL, which only it can judge.
      const std::shared_ptr<const Datasource>& source = check.tables[side].source;
      if (!member || !is_expression || !(fetches_rows || (source && source->type == "files"))) continue;
      for (const Node& part : member.kind == Node::Kind::kText ? std::span(&member, 1) : std::span(member.children)) {
        try {
          if (part.text.find("{{") == std::string::npos) CheckExpression(member.key, part.text, has_aggregates);
        } catch (const Error& error) {
          problems.Add(part, error.what());
        }
      }
    }
  }
  problems.ThrowIfAny();
}

}  // namespace tieout
