#include "import/terraform/references.h"

#include "import/terraform/attributes.h"

namespace scalerace::manifests::terraform {
namespace {

std::string_view less_key(std::string_view step) { return cut(step, '[').first; }
std::string_view key_of(std::string_view step) { return step.substr(less_key(step).size()); }

// One instance of a module, and the chain of its callers.
struct Scope {
  std::string prefix;  // of the addresses in it
  Value module;
  Value call;
  std::shared_ptr<const Scope> caller;
};
using ScopePointer = std::shared_ptr<const Scope>;

// The resource or module call that holds an expression.
struct Holder {
  ScopePointer scope;
  Value for_each;
  std::string_view key;  // of this instance
};

ScopePointer enter(const ScopePointer& caller, std::string_view step) {
  const Value& call = caller->module["module_calls"][less_key(step)];
  return std::make_shared<const Scope>(
      Scope{fmt::format("{}module.{}.", caller->prefix, step), call["module"], call, caller});
}

// Terraform lists `a.b[0].id`, and then `a.b[0]` and `a.b`, which say less.
void gather_references(const Value& expression, std::vector<std::string>& references) {
  std::string_view last;
  for (const Value& reference : expression["references"].items()) {
    const std::string& text = reference.text();
    if (!last.starts_with(text + ".") && !last.starts_with(text + "[")) references.push_back(text);
    last = text;
  }
  for (const Value& block : expression.items()) gather_references(block, references);
  for (const auto& [key, inner] : expression.members()) {
    if (!is_one_of(key, {"references", "constant_value"})) gather_references(inner, references);
  }
}

// Follows references through variables and outputs to the resources of some types. Locals are not in the
// JSON.
class ReferenceSearch {
 public:
  ReferenceSearch(const Resources& all, std::initializer_list<std::string_view> types)
      : all_(all), types_(types) {}

  Value from(const Value& expression, const Holder& holder) {
    follow(expression, holder, "", 0);
    Value list;
    for (const auto& [address, resource] : found_) list.push_back(resource);
    return list;
  }

 private:
  // `element` is the key that an earlier step picks from the expression's value, if it picks one.
  void follow(const Value& expression, const Holder& holder, std::string_view element, int depth) {
    if (depth > limits::kNesting) return;
    std::vector<std::string> references;
    gather_references(expression, references);
    const bool picks_by_key = std::ranges::any_of(references, [](const std::string& text) {
      return text == "count.index" || text.starts_with("each.");
    });
    if (picks_by_key) element = holder.key;
    const ScopePointer& scope = holder.scope;
    for (const std::string& reference : references) {
      const std::vector<std::string_view> steps = steps_of(reference);
      if (steps.size() < 2 || !visited_.insert(scope->prefix + reference).second) continue;
      const auto picked_at = [&](size_t step) {
        return key_of(steps[step]).empty() ? element : key_of(steps[step]);
      };
      if (steps[0] == "each") {
        follow(holder.for_each, {scope, Value(), ""}, holder.key, depth + 1);
      } else if (steps[0] == "var" && scope->caller) {
        const Holder call{scope->caller, scope->call["for_each_expression"],
                          key_of(steps_of(scope->prefix).back())};
        follow(scope->call["expressions"][less_key(steps[1])], call, picked_at(1), depth + 1);
      } else if (steps[0] == "module" && steps.size() > 2) {
        const ScopePointer inner = enter(scope, steps[1]);
        follow(inner->module["outputs"][less_key(steps[2])]["expression"], {inner, Value(), ""}, picked_at(2),
               depth + 1);
      } else if (steps[0] == "module") {
        add_module(fmt::format("{}module.{}", scope->prefix, less_key(steps[1])), picked_at(1));
      } else {
        add_instances(scope->prefix, steps, element);
      }
    }
  }

  // Adds those of the resources with this start that have one of the types. Returns whether any has the
  // start.
  bool add_starting_with(const std::string& start) {
    auto at = all_.lower_bound(start);
    const auto first = at;
    for (; at != all_.end() && at->first.starts_with(start); ++at) {
      if (std::ranges::count(types_, at->second["type"].text()) > 0) found_.insert(*at);
    }
    return at != first;
  }

  // terraform-aws-eks gives out its node groups as whole modules.
  void add_module(const std::string& address, std::string_view key) {
    if (add_starting_with(fmt::format("{}{}.", address, key))) return;
    for (const char* next : {".", "["}) add_starting_with(address + next);
  }

  void add_instances(std::string prefix, std::span<const std::string_view> steps, std::string_view key) {
    if (steps[0] == "data" && steps.size() > 2) {
      prefix += "data.";
      steps = steps.subspan(1);
    }
    if (std::ranges::count(types_, steps[0]) == 0) return;
    const std::string address = fmt::format("{}{}.{}", prefix, steps[0], steps[1]);
    for (const std::string& one : {address + std::string(key), address}) {
      if (const auto found = all_.find(one); found != all_.end()) return void(found_.insert(*found));
    }
    add_starting_with(address + "[");
  }

  const Resources& all_;
  std::vector<std::string_view> types_;
  std::set<std::string> visited_;
  Resources found_;
};

// Modules such as terraform-aws-eks pass their launch template on in a local or a dynamic block, and the JSON
// has neither. Groups and templates that are made from one list or map have the same keys.
Value templates_in(const std::string& module_prefix, std::string_view key, const Resources& all) {
  const std::string start = module_prefix + "aws_launch_template.";
  Value found;
  Value with_key;
  for (auto at = all.lower_bound(start); at != all.end() && at->first.starts_with(start); ++at) {
    if (found.items().size() < 2) found.push_back(at->second);
    if (!key.empty() && at->first.ends_with(key)) with_key.push_back(at->second);
    if (with_key.items().size() > 1) break;
  }
  return first_given({with_key, found});
}

Value region_of_provider(const Value& declaration, const Value& plan) {
  const Value& providers = plan["configuration"]["provider_config"];
  const std::string& key = declaration["provider_config_key"].text();
  const Value region =
      first_given({providers[key], providers[after_last(key, ':')]})["expressions"]["region"];
  const Value reference = first_item(region["references"]);
  std::string_view variable = reference.text();
  if (!take(variable, "var.") || providers[key].find("module_address")) return region["constant_value"];
  const bool is_secret = is_true(plan["configuration"]["root_module"]["variables"][variable]["sensitive"]);
  return is_secret ? Value() : plan["variables"][variable]["value"];
}

}  // namespace

std::vector<std::string_view> steps_of(std::string_view address) {
  std::vector<std::string_view> steps;
  size_t start = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < address.size(); ++at) {
    if (address[at] == '"') is_quoted = !is_quoted;
    if (address[at] == '\\') {
      ++at;
    } else if (address[at] == '.' && !is_quoted) {
      steps.push_back(address.substr(start, at - start));
      start = at + 1;
    }
  }
  if (start < address.size()) steps.push_back(address.substr(start));
  return steps;
}

std::string name_from_address(std::string_view address) {
  const std::vector<std::string_view> steps = steps_of(address);
  // Names and their types alternate.
  for (auto at = std::ssize(steps) - 1; at > 0; at -= 2) {
    const std::string_view step = steps[static_cast<size_t>(at)];
    const std::string_view key = key_of(step);
    if (key.starts_with("[\"") && key.size() > 4) return std::string(key.substr(2, key.size() - 4));
    if (less_key(step) == "this" && at > 1) continue;
    const bool is_first = key.size() < 3 || key == "[0]";
    return is_first ? std::string(less_key(step))
                    : fmt::format("{}-{}", less_key(step), key.substr(1, key.size() - 2));
  }
  return "group";
}

Value with_references(const Value& resource, const Resources& all, const Value& plan) {
  const std::string& type = resource["type"].text();
  const std::vector<std::string_view> steps = steps_of(resource["address"].text());
  if (steps.size() < 2 || steps.size() > limits::kNesting ||
      !(type == "aws_eks_node_group" || type.starts_with("aws_autoscaling_")))
    return resource;
  auto scope = std::make_shared<const Scope>(Scope{.module = plan["configuration"]["root_module"]});
  for (size_t at = 0; at + 3 < steps.size() && steps[at] == "module"; at += 2)
    scope = enter(scope, steps[at + 1]);
  const std::string relative = fmt::format("{}.{}", type, less_key(steps.back()));
  const std::span<const Value> declared = scope->module["resources"].items();
  const auto found =
      std::ranges::find_if(declared, [&](const Value& one) { return one["address"].text() == relative; });
  const Value declaration = found == declared.end() ? Value() : *found;
  const auto search = [&](std::initializer_list<std::string_view> attributes,
                          std::initializer_list<std::string_view> types) {
    if (first_hidden(only(resource["values"], attributes)).text() != kUnknown) return Value();
    return ReferenceSearch(all, types)
        .from(only(declaration["expressions"], attributes),
              {scope, declaration["for_each_expression"], key_of(steps.back())});
  };
  Value linked = resource;
  put(linked, "subnets", search({"subnet_ids", "vpc_zone_identifier"}, {"aws_subnet", "aws_default_subnet"}));
  put(linked, "groups", search({"autoscaling_group_name"}, {"aws_eks_node_group", "aws_autoscaling_group"}));
  put(linked, "templates",
      search({"launch_template", "launch_configuration", "mixed_instances_policy"},
             {"aws_launch_template", "aws_launch_configuration"}));
  if (is_one_of(type, {"aws_eks_node_group", "aws_autoscaling_group"}))
    put(linked, "templatesBeside", templates_in(scope->prefix, key_of(steps.back()), all));
  put(linked, "region", region_of_provider(declaration, plan));
  return linked;
}

}  // namespace scalerace::manifests::terraform
