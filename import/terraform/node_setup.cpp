// The pod limit, reservations, labels and taints that user data gives as plain text. Nothing is run.
#include <re2/re2.h>

#include "import/terraform/aws_links.h"

namespace scalerace::manifests::terraform {
namespace {

class NodeSetup {
 public:
  explicit NodeSetup(Value body) : body_(std::move(body)) {}

  // A flag with a variable or a command in its value stays in the rest. So does one that is given twice, as
  // in the branches of an `if`.
  void read_flags() {
    static const RE2 flag(
        R"(--(node-labels|register-with-taints|max-pods|kube-reserved|system-reserved|)"
        R"(eviction-hard)([= ](?:\\?["'])?)([\w./=:,<%-]*[\w%])(\\?["']+[,\]]?(?:\s|$)|\s|$))",
        RE2::Latin1);
    static const RE2 ami_limit(R"(--use-max-pods false)", RE2::Latin1);
    std::string code;
    for (const std::string_view line : lines()) {
      if (!trimmed(line).starts_with('#') || line.starts_with("#!")) (code += line) += '\n';
    }
    rest_ = code;
    re2::StringPiece left(code);
    std::string name;
    std::string separator;
    std::string value;
    std::set<std::string> seen;
    while (RE2::FindAndConsume(&left, flag, &name, &separator, &value)) {
      const std::string word = "--" + name;
      if (!seen.insert(name).second || code.find(word) != code.rfind(word)) continue;
      read_flag(name, value);
      rest_.erase(rest_.find(word), word.size() + separator.size() + value.size());
    }
    if (config_.find("max-pods")) RE2::Replace(&rest_, ami_limit, "");
    // What is left of an item in a NodeConfig's `flags`.
    static const RE2 empty_item(R"((?m)^ *- +["' ]*\n)", RE2::Latin1);
    RE2::GlobalReplace(&rest_, empty_item, "");
  }

  // Bottlerocket's settings, as far as they have one key on a line.
  void read_toml() {
    std::string table;
    for (const std::string_view whole : lines()) {
      std::string line(trimmed(cut(whole, '#').first));
      std::erase_if(line, [](char letter) { return letter == '"' || letter == '\''; });
      if (line.starts_with('[')) {
        table = fmt::format("{}.", trimmed(cut(std::string_view(line).substr(1), ']').first));
      } else if (const auto [key, value] = cut(line, '='); !line.empty()) {
        const std::string path = fmt::format("{}{}", table, trimmed(key));
        if (!read_setting(path, trimmed(value))) rest_ += path + '\n';
      }
    }
  }

  void apply(const std::string& name, Group& group, Reading& reading) const {
    if (contains_any(rest_, {"kubernetes.node-labels", "kubernetes.node-taints"})) {
      reading.notes.ignore_hard_rule(name, "labels and taints are read only with one key on each line",
                                     body_);
    } else if (!trimmed(rest_).empty()) {
      read_bootstrap(text_at(rest_, body_), name, group, reading);
    }
    enforce_entry_limits(Value::list({config_, labels_, taints_}));
    read_kubelet_config(config_, group.kubelet, reading.needed);
    const Value declared = group.fields["node"];
    offer_labels(group, labels_);
    offer_taints(group, taints_);
    if (is_true(group.fields["managed"]) && group.fields["min"].text() == "0" &&
        group.fields["node"] != declared) {
      reading.notes.ignore_hard_rule(
          name + ".template",
          "EKS does not tell the autoscaler these labels and taints of the empty group, but the model does",
          body_);
    }
  }

 private:
  std::vector<std::string_view> lines() const {
    std::vector<std::string_view> all = tokens_of(body_.text(), "\n");
    enforce_entry_limit(all.size(), body_);
    return all;
  }

  void read_flag(std::string_view name, std::string_view value) {
    const std::vector<std::string_view> entries = tokens_of(value, ",");
    enforce_entry_limit(entries.size(), body_);
    for (const std::string_view entry : entries) {
      const auto [key, amount] = cut(entry, name == "eviction-hard" ? '<' : '=');
      if (name == "register-with-taints") {
        taints_.push_back(taint_from_flag(text_at(entry, body_)));
      } else if (name == "max-pods") {
        config_.set(name, text_at(entry, body_));
      } else {
        (name == "node-labels" ? labels_ : config_.edit(name)).set(key, text_at(amount, body_));
      }
    }
  }

  // Returns whether nothing is left to report.
  bool read_setting(std::string_view path, std::string_view value) {
    if (!take(path, "settings.kubernetes.")) return false;
    const auto [name, key] = cut(path, '.');
    if (is_one_of(name, {"cluster-name", "api-server", "cluster-certificate", "cluster-dns-ip"})) return true;
    if (value.starts_with('{') || value.starts_with('[') != value.ends_with(']')) return false;
    if (name == "max-pods") {
      config_.set(name, text_at(value, body_));
    } else if (name == "node-labels") {
      labels_.set(key, text_at(value, body_));
    } else if (name == "node-taints") {
      for (const std::string_view taint : tokens_of(value, "[, ]"))
        taints_.push_back(taint_from_text(key, text_at(taint, body_)));
    } else if (is_one_of(name, {"kube-reserved", "system-reserved", "eviction-hard"})) {
      config_.edit(name).set(key, text_at(value, body_));
    } else {
      return false;
    }
    return true;
  }

  Value body_;
  Value config_ = Value::map();
  Value labels_ = Value::map();
  Value taints_ = Value::list();
  std::string rest_;
};

}  // namespace

void read_node_setup(const Value& body, const std::string& name, Group& group, Reading& reading) {
  NodeSetup setup(body);
  if (contains_any(body.text(), {"[settings", "settings.kubernetes."}) && !contains(body.text(), "#!")) {
    group.kubelet.is_bottlerocket = true;
    setup.read_toml();
  } else {
    setup.read_flags();
  }
  setup.apply(name, group, reading);
}

}  // namespace scalerace::manifests::terraform
