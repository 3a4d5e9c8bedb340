#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "plan/diff_spec.h"

namespace tieout {

/// A part of a suite file or of a request, with where it stands. Its getters trust that `Validate` has seen it, and
/// give nothing for what is of another shape.
struct Node {
  enum class Kind : uint8_t { kNull, kText, kList, kMap };

  Kind kind = Kind::kNull;
  /// Its key, if it is a member of a map.
  std::string key = {};
  std::string text = {};
  /// Written without quotes, so that it may be a number or a truth when it is stored as JSON.
  bool is_bare = false;
  std::vector<Node> children = {};
  /// "suite.yaml:4", or the path to it in a request.
  std::string place = {};

  /// A null node if there is no such member.
  const Node& operator[](std::string_view name) const;
  explicit operator bool() const { return kind != Kind::kNull; }

  /// A copy of a map with one more member, for a default.
  Node With(std::string name, std::string value) const;

  bool is_true() const;
  bool is_false() const;
  /// One text counts as a list of one.
  std::vector<std::string> texts() const;
  std::vector<ColumnSetting> pairs() const;
  std::string ToJson() const;
};

struct Problem {
  std::string place;
  std::string message;
};

/// What is wrong with a suite. It is gathered, so that all can be told at once.
class Problems {
 public:
  void Add(const Node& node, std::string message) { list_.push_back({node.place, std::move(message)}); }
  void Add(Problem problem) { list_.push_back(std::move(problem)); }
  const std::vector<Problem>& list() const { return list_; }
  size_t count() const { return list_.size(); }
  /// An `Error` with a line for each.
  void ThrowIfAny() const;

 private:
  std::vector<Problem> list_;
};

}  // namespace tieout
