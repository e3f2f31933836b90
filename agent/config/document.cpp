#include "agent/config/document.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <sstream>

#include "collectors/importers/text_table.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t document_limit_bytes = 1 << 20;
constexpr int depth_limit = 16;
constexpr int value_limit = 200'000;  // counted after aliases are expanded

class Converter {
 public:
  explicit Converter(std::string file) : file_(std::move(file)) {}

  Node convert(const YAML::Node& yaml, int line, int depth) {
    Node node{.file = file_, .line = line};
    if (depth > depth_limit) node.refuse(fmt::format("nested deeper than the limit of {} levels", depth_limit));
    if (++values_ > value_limit) node.refuse(fmt::format("more than the limit of {} values", value_limit));
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::scalar;
      node.scalar = yaml.Scalar();
      if (node.scalar.starts_with("“") || node.scalar.starts_with("‘") || node.scalar.starts_with("„")) {
        node.refuse("curly quotes would become part of the value; use straight ones (\")");
      }
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::list;
      for (const auto& item : yaml) node.children.push_back(convert(item, item.Mark().line + 1, depth + 1));
    } else if (yaml.IsMap()) {
      node.kind = Node::Kind::map;
      add_entries(node, yaml, depth);
    }
    return node;
  }

 private:
  void add_entries(Node& map, const YAML::Node& yaml, int depth) {
    std::map<std::string, int> first_lines;
    for (const auto& entry : yaml) {
      Node child = convert(entry.second, entry.first.Mark().line + 1, depth + 1);
      child.key = lower_ascii(trimmed(entry.first.Scalar()));
      std::ranges::replace(child.key, '-', '_');
      if (const auto [first, is_new] = first_lines.emplace(child.key, child.line); !is_new) {
        child.refuse(fmt::format("duplicate key \"{}\", first given on line {}; keep one of them", printable(child.key),
                                 first->second));
      }
      map.children.push_back(std::move(child));
    }
  }

  std::string file_;
  int values_ = 0;
};

// Text copied from a web page has no-break spaces, which YAML takes for letters.
std::string as_plain_yaml(const std::string& saved) {
  std::string yaml = without_byte_order_mark(saved);
  boost::replace_all(yaml, "\r\n", "\n");
  std::ranges::replace(yaml, '\r', '\n');
  boost::replace_all(yaml, "\u00a0", " ");
  return yaml;
}

// Advice for the slips that YAML's own messages do not explain.
std::string_view syntax_advice(const std::string& yaml, int line) {
  std::string_view rest = yaml;
  for (int skipped = 0; skipped < line; ++skipped) rest.remove_prefix(rest.find('\n') + 1);
  rest = rest.substr(0, rest.find('\n'));
  if (rest.starts_with('\t')) return "indent with spaces, not tabs";
  if (rest.starts_with("```")) return "remove the lines of backticks";
  if (rest.find(" *") != std::string_view::npos) return "put a pattern that starts with * in quotes";
  return "check the indentation, quotes and brackets here and on the line above";
}

// YAML::Load would ignore it, and YAML::LoadAll never ends on a stray comma.
void refuse_what_follows_the_first_document(const std::string& yaml, const std::string& file) {
  struct Tally final : YAML::EventHandler {
    void OnDocumentStart(const YAML::Mark& mark) override { line = mark.line + 1; }
    void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override { ++scalars; }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
    void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
    void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}
    int line = 1;
    int scalars = 0;
  } tally;
  std::istringstream stream{yaml};
  YAML::Parser parser{stream};
  parser.HandleNextDocument(tally);
  const int in_first = tally.scalars;
  if (parser.HandleNextDocument(tally) && (tally.scalars > in_first || parser.HandleNextDocument(tally))) {
    Node{.file = file, .line = tally.line}.refuse("a second document begins here; remove the --- or the stray comma");
  }
}

}  // namespace

const std::string& Node::text() const {
  if (kind == Kind::empty) throw BadInput("the value is missing");
  if (kind != Kind::scalar) throw BadInput("expected a single value, not a list or a section");
  return scalar;
}

std::vector<Node> Node::items() const {
  if (kind == Kind::list) return children;
  if (kind == Kind::map) throw BadInput("expected a list, not a section");
  if (lower_ascii(text()) == "none") return {};
  return {*this};
}

std::vector<Node> Node::entries(std::string_view first_key) const {
  if (kind == Kind::map) throw BadInput(fmt::format("start each entry with a dash: - {}: ...", first_key));
  return kind == Kind::empty ? std::vector<Node>{} : items();
}

std::filesystem::path Node::path() const {
  if (text().empty()) throw BadInput("expected a path");
  return std::filesystem::absolute(std::filesystem::path{file}.parent_path() / text()).lexically_normal();
}

void Node::refuse(std::string_view cause) const { throw PlacedError(fmt::format("{}:{}: {}", file, line, cause)); }

Node parse_document(const std::string& text, const std::string& file) {
  const std::string yaml = as_plain_yaml(text);
  try {
    refuse_what_follows_the_first_document(yaml, file);
    const YAML::Node document = YAML::Load(yaml);
    return Converter{file}.convert(document, std::max(document.Mark().line, 0) + 1, 0);
  } catch (const YAML::Exception& error) {
    Node{.file = file, .line = error.mark.line + 1}.refuse(
        fmt::format("not valid YAML ({}); {}", error.msg, syntax_advice(yaml, error.mark.line)));
  }
}

Node read_document(const std::filesystem::path& file) {
  return parse_document(read_file(file, document_limit_bytes), file.string());
}

}  // namespace rouse
