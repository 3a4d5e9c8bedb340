#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "plan/diff_spec.h"

namespace tieout {

/// Holds a part of a suite file or of a request, and its place there. The getters assume that `Validate` has checked
/// it, and return empty values for a node of another shape.
struct Node {
  enum class Kind : uint8_t { kNull, kText, kList, kMap };

  Kind kind = Kind::kNull;
  /// The key is set only for a member of a map.
  std::string key = {};
  std::string text = {};
  /// Whether the text was written without quotes. Only such text may become a number in `ToJson`.
  bool is_unquoted = false;
  std::vector<Node> children = {};
  /// The place is a file and line, such as "suite.yaml:4", or the path to the node within a request.
  std::string place = {};
  /// Whether it came into a check from `defaults`.
  bool is_default = false;

  /// Returns the member of that name, or a null node if there is none.
  const Node& operator[](std::string_view name) const;
  explicit operator bool() const { return kind != Kind::kNull; }

  /// Returns a copy of this map with one more member. It serves to fill in a default.
  Node With(std::string name, std::string value) const;

  bool is_true() const;
  bool is_false() const;
  /// Returns the texts of a list. A single text counts as a list of one.
  std::vector<std::string> texts() const;
  std::vector<ColumnSetting> pairs() const;
  std::string ToJson() const;
  /// Returns the value as YAML on one line.
  std::string ToYaml() const;
};

struct Problem {
  std::string place;
  std::string message;
};

/// Gathers what is wrong with a suite, so that the user can be told all of it at once.
class Problems {
 public:
  void Add(const Node& node, std::string message) { Add({node.place, std::move(message)}); }
  void Add(Problem problem) {
    if (!IsExcused(problem)) list_.push_back(std::move(problem));
  }
  /// Drops later problems with the value of a node that holds an unset variable.
  void Excuse(const Node& node) { excused_.insert(node.place); }
  const std::vector<Problem>& list() const { return list_; }
  size_t count() const { return list_.size(); }
  /// Throws an `Error` with a line for each problem, if there are any.
  void ThrowIfAny() const;

 private:
  bool IsExcused(const Problem& problem) const;

  std::vector<Problem> list_;
  std::set<std::string> excused_;
};

}  // namespace tieout
