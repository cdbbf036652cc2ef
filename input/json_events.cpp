#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "input/json_text.h"
#include "input/parsers.h"

namespace scalerace {
namespace {

// The library's message, without its own position and without the text it quotes, which may be a secret.
std::string_view json_problem(std::string_view message) {
  if (const size_t dash = message.find(" - "); dash != std::string_view::npos) {
    message.remove_prefix(dash + 3);
    return message.substr(0, message.find("; last read"));
  }
  return "a number is too large";
}

class JsonEvents final : public Json::json_sax_t {
 public:
  JsonEvents(DocumentText& text, TreeBuilder& tree) : text_(text), tree_(tree) {}

  bool null() override { return scalar({}); }
  bool boolean(bool truth) override { return scalar(Value::boolean(truth)); }
  bool number_integer(int64_t number) override { return scalar(Value::integer(number)); }
  bool number_unsigned(uint64_t number) override { return scalar(Value::plain(std::to_string(number))); }
  bool number_float(double, const std::string& written) override {
    std::string text = written;
    std::ranges::replace(text, ',', '.');  // the library puts in the locale's decimal mark
    return scalar(Value::plain(std::move(text)));
  }
  bool string(std::string& text) override { return scalar(Value::string(text)); }
  bool binary(Json::binary_t&) override { return false; }
  bool key(std::string& text) override { return string(text); }
  bool start_object(size_t) override { return open(Value::Kind::kMap); }
  bool start_array(size_t) override { return open(Value::Kind::kList); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    throw NotYaml({text_.file(), text_.line()}, "not valid JSON: " + std::string(json_problem(error.what())),
                  "Check the commas, brackets and quotes here, and that the file is complete. Before a YAML "
                  "document, put a line of `---`.");
  }

 private:
  bool scalar(Value&& value) {
    text_.note_progress();
    tree_.scalar(std::move(value), text_.line());
    return true;
  }

  bool open(Value::Kind kind) {
    text_.note_progress();
    tree_.open(kind, text_.line());
    return true;
  }

  bool close() {
    tree_.close();
    return true;
  }

  DocumentText& text_;
  TreeBuilder& tree_;
};

}  // namespace

void read_json_value(DocumentText& text, TreeBuilder& tree) {
  JsonEvents events(text, tree);
  std::istream stream(&text);
  Json::sax_parse(stream, &events, Json::input_format_t::json, false);
}

}  // namespace scalerace
