#include "checks/yaml_file.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

/// These limits are needed because aliases can make a small file expand without end.
constexpr size_t kMostNodes = 2'000'000;
constexpr size_t kMostTextBytes = 256'000'000;
constexpr size_t kDeepest = 32;

/// Finds where the documents of a YAML text start. `YAML::LoadAll` cannot be used for that, because at a comma outside
/// brackets it finds empty documents without end.
class DocumentStarts final : public YAML::EventHandler {
 public:
  /// Returns the starts of the first two documents, or fewer if the text has fewer.
  static std::vector<YAML::Mark> In(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    DocumentStarts found;
    if (parser.HandleNextDocument(found)) parser.HandleNextDocument(found);
    return found.starts_;
  }

  void OnDocumentStart(const YAML::Mark& mark) override { starts_.push_back(mark); }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  std::vector<YAML::Mark> starts_;
};

class Reader {
 public:
  Reader(std::string path, const Variables& variables, Problems& problems)
      : path_(std::move(path)), variables_(&variables), problems_(&problems) {}

  Node Read(const std::string& text) {
    if (text.find('\0') != std::string::npos) Fail("{} is not UTF-8 text; save it as such", path_);
    while (text.find(marker_) != std::string::npos) marker_ += 'Q';
    try {
      const std::string marked = WithMarkers(text);
      const std::vector<YAML::Mark> starts = DocumentStarts::In(marked);
      if (starts.size() > 1)
        problems_->Add(
            {PlaceOf(starts[1]),
             "a second document; take out the --- or the stray comma, or move it to a file under `includes`"});
      return starts.empty() ? Node{.kind = Node::Kind::kMap, .place = path_ + ":1"} : Convert(YAML::Load(marked), 0);
    } catch (const YAML::DeepRecursion& error) {
      FailEndless(PlaceOf(error.mark));
    } catch (const YAML::Exception& error) {
      problems_->Add(
          {PlaceOf(error.mark),
           fmt::format(
               "this is not YAML ({}); check the indentation, and put text with a colon, a # or a bracket in quotes",
               error.msg.substr(0, error.msg.find(':')))});
      return {};
    }
  }

 private:
  std::string PlaceOf(const YAML::Mark& mark) const { return fmt::format("{}:{}", path_, std::max(mark.line, 0) + 1); }

  [[noreturn]] static void FailEndless(const std::string& place) {
    Fail(
        "{}: the file nests more than {} deep, or has more than {} values or {} of text; look for an alias that holds "
        "itself or many others",
        place, kDeepest, WithCommas(kMostNodes), PrintSize(kMostTextBytes));
  }

  void CountText(const std::string& text, const Node& node) {
    text_bytes_ += text.size();
    if (text_bytes_ > kMostTextBytes) FailEndless(node.place);
  }

  /// Replaces each `{{ NAME }}` with a plain word for the parser's sake, since YAML would read the braces as a map.
  std::string WithMarkers(std::string_view text) const {
    std::string marked;
    for (size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
      const size_t close = text.substr(0, open + 300).find("}}", open);
      const std::string_view inner = close == std::string_view::npos ? "" : text.substr(open + 2, close - open - 2);
      const std::string_view name = Trim(inner);
      const bool is_variable =
          !name.empty() && inner.find('\n') == std::string_view::npos && std::ranges::all_of(name, IsWordCharacter);
      marked += is_variable ? fmt::format("{0}{1}{2}{1}", text.substr(0, open), marker_ + "-", name)
                            : std::string(text.substr(0, open + 1));
      text.remove_prefix(is_variable ? close + 2 : open + 1);
    }
    return marked += text;
  }

  std::string Substituted(std::string_view text, const Node& node) const {
    const std::string mark = marker_ + "-";
    std::string result;
    for (size_t open = 0; (open = text.find(mark)) != std::string_view::npos;) {
      const size_t close = std::min(text.find(mark, open + mark.size()), text.size());
      const std::string name(text.substr(open + mark.size(), close - open - mark.size()));
      const std::optional<std::string> value = variables_->Find(name);
      if (!value && !variables_->are_required) problems_->Excuse(node);
      if (!value && variables_->are_required)
        problems_->Add(
            node, fmt::format("the variable {0} is not set; export it, or add {0}=… to .env beside the suite", name));
      (result += text.substr(0, open)) += value.value_or(fmt::format("{{{{ {} }}}}", name));
      text.remove_prefix(std::min(close + mark.size(), text.size()));
    }
    return result += text;
  }

  Node Convert(const YAML::Node& yaml, size_t depth) {
    Node node{.place = PlaceOf(yaml.Mark())};
    if (++nodes_ > kMostNodes || depth > kDeepest) FailEndless(node.place);
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::kText;
      node.text = Substituted(yaml.Scalar(), node);
      CountText(node.text, node);
      node.is_unquoted = yaml.Tag() == "?";
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::kList;
      for (const YAML::Node& item : yaml) node.children.push_back(Convert(item, depth + 1));
    } else if (yaml.IsMap()) {
      node.kind = Node::Kind::kMap;
      AddMembers(yaml, depth, node);
    }
    return node;
  }

  void AddMembers(const YAML::Node& yaml, size_t depth, Node& map) {
    std::set<std::string> keys;
    std::vector<Node> merged;
    for (const auto& member : yaml) {
      Node child = Convert(member.second, depth + 1);
      child.place = PlaceOf(member.first.Mark());
      // In `null: NA` the key names the reading option, although YAML parses it as a null.
      child.key = member.first.IsNull() ? "null" : member.first.Scalar();
      CountText(child.key, child);
      if (child.key.empty() || child.key.find(marker_) != std::string::npos) {
        problems_->Add(child, "a key must be a plain name; a variable can stand only in a value");
      } else if (child.key == "<<" && child.kind == Node::Kind::kList) {
        std::ranges::move(child.children, std::back_inserter(merged));
      } else if (child.key == "<<") {
        merged.push_back(std::move(child));
      } else if (!keys.insert(child.key).second) {
        problems_->Add(child, fmt::format("the key \"{}\" comes twice; keep one", child.key));
      } else {
        map.children.push_back(std::move(child));
      }
    }
    for (Node& source : merged) {
      if (source.kind != Node::Kind::kMap) problems_->Add(source, "<< takes the alias of a map");
      for (Node& member : source.children) {
        if (source.kind == Node::Kind::kMap && keys.insert(member.key).second)
          map.children.push_back(std::move(member));
      }
    }
  }

  std::string path_;
  const Variables* variables_;
  Problems* problems_;
  std::string marker_ = "tieoutVariable";
  size_t nodes_ = 0;
  size_t text_bytes_ = 0;
};

}  // namespace

Node ReadYaml(const std::string& path, const std::string& text, const Variables& variables, Problems& problems) {
  return Reader(path, variables, problems).Read(text);
}

}  // namespace tieout
