#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "values/type.h"

namespace tieout {

// A nested cell is its children one after another: a list's items, a struct's members in the type's order,
// a map's keys and values in turn. Each child is a byte that is 0 for NULL, and otherwise is followed by the
// child's own cell, after its length in 32 bits if that varies.

inline void AppendChild(std::string& parent, const Type& type, std::optional<std::string_view> cell) {
  parent += cell ? '\1' : '\0';
  if (!cell) return;
  if (type.width == 0) AppendRaw(parent, static_cast<uint32_t>(cell->size()));
  parent += *cell;
}

/// Calls `visit(index in type.children, cell or nothing)` for each child.
template <typename Visitor>
void ForEachChild(const Type& type, std::string_view cell, const Visitor& visit) {
  for (size_t child = 0; !cell.empty(); child = (child + 1) % type.children.size()) {
    const bool is_null = cell[0] == '\0';
    cell.remove_prefix(1);
    if (is_null) {
      visit(child, std::optional<std::string_view>());
      continue;
    }
    size_t size = type.children[child].type.width;
    if (size == 0) {
      size = Load<uint32_t>(cell.data());
      cell.remove_prefix(sizeof(uint32_t));
    }
    visit(child, std::optional(cell.substr(0, size)));
    cell.remove_prefix(size);
  }
}

}  // namespace tieout
