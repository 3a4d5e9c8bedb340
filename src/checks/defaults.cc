#include "checks/defaults.h"

#include <algorithm>

#include "base/text.h"
#include "checks/check.h"
#include "checks/option_keys.h"

namespace tieout {
namespace {

Node* FindMember(Node& map, const std::string& key) {
  const auto found = std::ranges::find(map.children, key, &Node::key);
  return found == map.children.end() ? nullptr : &*found;
}

bool TypeTakes(const std::string& type_name, const std::string& key) {
  const auto type = std::ranges::find(CheckType::All(), type_name, &CheckType::name);
  return type != CheckType::All().end() && std::ranges::count(type->AllKeys(), key, &Key::name) > 0;
}

void PlaceMember(Node& map, const std::vector<std::string>& path, Node member, Problems& problems) {
  Node* owner = &map;
  if (path.size() > 1) {
    owner = FindMember(map, path[0]);
    if (owner == nullptr)
      owner = &map.children.emplace_back(Node{.kind = Node::Kind::kMap, .key = path[0], .place = member.place});
  }
  if (FindMember(*owner, path.back()) != nullptr)
    return problems.Add(member, fmt::format("{} and {} say the same thing; keep one", member.key, Join(path, ".")));
  member.key = path.back();
  owner->children.push_back(std::move(member));
}

Node AsShared(Node node) {
  node.is_default = true;
  for (Node& child : node.children) child = AsShared(std::move(child));
  return node;
}

Node AsList(Node node) {
  if (node.kind == Node::Kind::kList) return node;
  Node list{.kind = Node::Kind::kList, .key = std::exchange(node.key, {}), .place = node.place};
  if (node) list.children.push_back(std::move(node));
  return list;
}

void Inherit(Node& check, const Node& shared) {
  Node* const own = FindMember(check, shared.key);
  if (own == nullptr) {
    check.children.push_back(shared);
  } else if (own->kind == Node::Kind::kMap && shared.kind == Node::Kind::kMap) {
    for (const Node& member : shared.children) {
      if (FindMember(*own, member.key) == nullptr) own->children.push_back(member);
    }
  } else if (shared.key == "mask" && !own->texts().empty()) {
    // A check that hides one more column must not show the others by that.
    *own = AsList(std::move(*own));
    std::ranges::move(AsList(shared).children, std::back_inserter(own->children));
  }
}

}  // namespace

Node WithSuiteKeys(Node map, Problems& problems) {
  if (map.kind != Node::Kind::kMap) return map;
  const auto alias_of = [](const Node& member) {
    return std::ranges::find(KeyAliases(), member.key, [](const KeyAlias& alias) { return alias.key.name; });
  };
  const auto others = std::ranges::stable_partition(
      map.children, [&](const Node& member) { return alias_of(member) == KeyAliases().end(); });
  const std::vector<Node> aliased(others.begin(), others.end());
  map.children.erase(others.begin(), others.end());
  for (const Node& member : aliased) {
    for (const std::string& path : alias_of(member)->paths) PlaceMember(map, Split(path, '.'), member, problems);
  }
  return map;
}

Node WithDefaults(Node check, const std::vector<const Node*>& defaults) {
  if (check.kind != Node::Kind::kMap) return check;
  for (const char* first : {"type", "key", "by_position"}) {
    for (const Node* level : defaults) {
      const Node& shared = (*level)[first];
      if (shared && (shared.key == "type" || TypeTakes(check["type"].text, first))) Inherit(check, AsShared(shared));
    }
  }
  const std::string type = check["type"].text;
  const bool pairs_rows = check["key"] || check["by_position"].is_true();
  for (const Node* level : defaults) {
    for (const Node& shared : level->children) {
      // These are about paired rows. A total's tolerance is another thing than a cell's.
      const bool needs_pairs = Among(shared.key, {"tolerance", "duplicates"}) &&
                               !(type == "aggregation_comparison" && (*level)["type"].text == type);
      if (TypeTakes(type, shared.key) && (pairs_rows || !needs_pairs)) Inherit(check, AsShared(shared));
    }
  }
  return check;
}

void ValidateDefaults(const Node& defaults, const std::vector<Node>& checks, Problems& problems) {
  if (!defaults || !Validate(defaults, DefaultsKeys(), "defaults", problems) || checks.empty()) return;
  for (const Node& shared : defaults.children) {
    const auto takes_it = [&](const Node& check) { return TypeTakes(check["type"].text, shared.key); };
    if (!shared.key.starts_with("x-") && std::ranges::none_of(checks, takes_it))
      problems.Add(shared, fmt::format("no check is of a type that takes {}; take it out of defaults", shared.key));
  }
}

}  // namespace tieout
