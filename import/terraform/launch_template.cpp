#include "import/terraform/aws_links.h"

namespace scalerace::manifests::terraform {
namespace {

std::string from_base64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  size_t bits = 0;
  size_t count = 0;
  for (const char letter : text) {
    const size_t digit = kDigits.find(letter);
    if (digit == std::string_view::npos) continue;
    bits = bits << 6U | digit;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

// The bodies of a MIME message, as cloud-init and nodeadm take it. Any other text is one body.
std::vector<std::string> bodies_of(std::string text) {
  std::erase(text, '\r');
  const size_t named = text.find("boundary=");
  if (named == std::string::npos || !contains(text, "multipart/mixed")) return {text};
  const std::string_view line = cut(cut(std::string_view(text).substr(named), '\n').first, '=').second;
  const std::vector<std::string_view> words = tokens_of(line, "\"; ");
  const std::string boundary = fmt::format("--{}", words.empty() ? "" : words.front());
  std::vector<std::string> bodies;
  bool in_headers = true;
  for (std::string_view rest = text; !rest.empty(); rest = cut(rest, '\n').second) {
    const std::string_view next = cut(rest, '\n').first;
    if (next.starts_with(boundary)) {
      bodies.emplace_back();
      in_headers = true;
    } else if (in_headers) {
      in_headers = !next.empty();
    } else if (!bodies.empty()) {
      (bodies.back() += next) += '\n';
    }
  }
  return bodies;
}

void read_root_volume(const Value& values, Group& group) {
  Value size = known_at(values, "root_block_device.volume_size");
  for (const Value& mapping : values["block_device_mappings"].items()) {
    // Bottlerocket keeps containers on its second volume.
    const std::string& device = mapping["device_name"].text();
    if (group.kubelet.is_bottlerocket ? device == "/dev/xvdb" : is_one_of(device, {"/dev/xvda", "/dev/sda1"}))
      size = known_at(mapping, "ebs.volume_size");
  }
  if (!size.is_null()) set_disk(group, read_int(size, "volume_size"));
}

bool read_user_data(const Value& values, Group& group, Reading& reading) {
  const Attributes attributes(values, group.name, reading.notes);
  const char* field = values.find("user_data_base64") ? "user_data_base64" : "user_data";
  if (values[field].text().empty()) return false;
  const Value encoded = attributes.get(field, "the kubelet is taken to have its defaults");
  const std::string script = from_base64(encoded.text());
  if (script.starts_with("\x1f\x8b")) {
    attributes.assume("its user data is compressed, so the kubelet is taken to have its defaults.");
    return true;
  }
  const std::vector<std::string> bodies = bodies_of(script);
  enforce_entry_limit(bodies.size(), values);
  for (const std::string& body : bodies) {
    if (!trimmed(body).empty()) read_node_setup(text_at(body, encoded), group.path(field), group, reading);
  }
  return true;
}

}  // namespace

bool read_launch_template(const Value& values, Group& group, Reading& reading) {
  group.kubelet.has_custom_ami = group.kubelet.has_custom_ami || !values["image_id"].text().empty();
  // The user data may show that the nodes run Bottlerocket, which has its own disks.
  const bool has_user_data = read_user_data(values, group, reading);
  read_root_volume(values, group);
  return has_user_data;
}

}  // namespace scalerace::manifests::terraform
