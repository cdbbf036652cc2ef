#pragma once

#include "import/manifests/inventory.h"

// Terraform's and OpenTofu's files: `show -json` of a plan or a state, and a raw state.
namespace scalerace::manifests::terraform {

constexpr std::string_view kMakeJson =
    "Make the JSON: `terraform plan -out=tfplan && terraform show -json tfplan > plan.json`, or `terraform "
    "show -json > state.json` for what is deployed. The same works with `tofu`.";

// Of a plan. A state has only one.
enum class Side : uint8_t { kBefore, kAfter };

// For DocumentVisitor::condense: of each resource, it keeps only the attributes that are read, less the
// sensitive ones.
std::optional<Value> condense(std::string_view list_key, const Value& entry);

// Adds the resources of a document that was condensed, and returns true, if it is one of those files.
// Throws InputError.
bool add_document(const Value& document, Side side, Inventory& inventory, Notes& notes);
bool is_plan(const Value& document);

// By its name: `.tf` and the like.
bool is_configuration_file(const std::string& path);
[[noreturn]] void refuse_configuration(const std::string& file);
// These throw a NotYaml with the right command for Terraform's other formats.
void refuse_other_text(std::string_view beginning, const std::string& file);
void refuse_other_document(const Value& document);

}  // namespace scalerace::manifests::terraform
