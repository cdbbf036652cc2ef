#include "input/yaml_reader.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "input/document_text.h"
#include "input/json_size.h"
#include "input/limits.h"
#include "input/parsers.h"

namespace scalerace {
namespace {

constexpr std::string_view kBlank = " \t\r\n";

// What stands before a document.
struct Preamble {
  size_t bytes = 0;
  bool separates = false;  // it has `---`, `...` or the byte-order mark of another file
  size_t next_file = 0;    // where the last of those ends, unless it is a `---`
};

bool starts_with_document_marker(std::string_view text) {
  return (text.starts_with("---") || text.starts_with("...")) &&
         (text.size() == 3 || kBlank.find(text[3]) != std::string_view::npos);
}

Preamble preamble_of(std::string_view text) {
  Preamble preamble;
  size_t& at = preamble.bytes;
  while ((at = std::min(text.find_first_not_of(kBlank, at), text.size())) < text.size()) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with('#')) {
      at = text.find_first_of("\r\n", at);
    } else if (rest.starts_with(kByteOrderMark) || starts_with_document_marker(rest)) {
      at += 3;
      preamble.separates = true;
      if (!rest.starts_with('-')) preamble.next_file = at;
    } else {
      break;
    }
  }
  return preamble;
}

// Whether the text starts with a JSON object or array. If it `is_cut`, the beginning of one is enough.
bool starts_with_json(std::string_view text, bool is_cut) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  constexpr int64_t kAny = std::numeric_limits<int64_t>::max();
  const JsonSize size = measure_json(text, {.depth = limits::kNesting + 1, .values = kAny, .fields = kAny});
  return size.depth <= limits::kNesting + 1 &&
         (size.error_at == 0 || (is_cut && size.error_at > text.size()));
}

}  // namespace

// JSON and YAML's flow style both start with a bracket, so a document is JSON if its first `lookahead` bytes
// are. Only JSON may follow JSON without a separator, as `jq` prints it.
void visit_yaml(ByteSource source, const std::string& file, const DocumentVisitor& visitor,
                size_t lookahead) {
  DocumentText text(std::move(source), file);
  TreeBuilder tree(file, visitor);
  bool after_json = false;
  for (std::string_view ahead; !(ahead = text.ahead(lookahead)).empty();) {
    const Preamble preamble = preamble_of(ahead);
    const std::string_view document = ahead.substr(preamble.bytes);
    after_json = (after_json && !preamble.separates && !document.empty()) ||
                 starts_with_json(document, ahead.size() >= lookahead);
    if (after_json) {
      text.skip(preamble.bytes);
      read_json_value(text, tree);
    } else {
      // YAML would refuse a tab after the last JSON value.
      const bool is_blank = ahead.find_first_not_of(kBlank) == std::string_view::npos;
      text.skip(is_blank ? ahead.size() : preamble.next_file);
      read_yaml_documents(text, tree);
    }
  }
}

// A pipe cannot be read again to explain an error, so the beginning is kept. No template is longer.
void visit_yaml_file(const std::string& path, const DocumentVisitor& visitor, const ExplainSyntax& explain) {
  constexpr size_t kKept = 2 * limits::kMebibyte;
  const ByteSource file = open_input(path, limits::kManifestBytes);
  std::string beginning;
  const auto bytes = [&](std::span<char> buffer) {
    const size_t count = file(buffer);
    beginning.append(buffer.data(), std::min(count, kKept - beginning.size()));
    return count;
  };
  try {
    visit_yaml(bytes, display_name(path), visitor);
  } catch (const NotYaml& error) {
    if (explain) explain(read_as_text(source_of(beginning)), error.where());
    throw;
  }
}

void visit_json_text(std::string_view json, const std::string& file, const DocumentVisitor& visitor) {
  DocumentText text(source_of(json), file);
  TreeBuilder tree(file, visitor);
  const auto skip_preamble = [&] { text.skip(preamble_of(text.ahead(limits::kJsonLookaheadBytes)).bytes); };
  for (skip_preamble(); !text.ahead(1).empty(); skip_preamble()) read_json_value(text, tree);
}

Value parse_yaml(std::string_view text, const std::string& file) {
  Value only;
  const auto keep = [&](Value document) {
    if (!only.is_null()) {
      throw InputError(
          document.where(), "a second document starts here, where one is expected",
          "Keep one scenario in a file. Kubernetes manifests go under `manifests`, or after -f.");
    }
    only = std::move(document);
  };
  visit_yaml(source_of(text), file, {.document = keep}, text.size() + 1);
  return only;
}

}  // namespace scalerace
