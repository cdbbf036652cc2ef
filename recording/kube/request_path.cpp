#include "recording/kube/request_path.h"

#include "input/text.h"

namespace scalerace::recording {
namespace {

Method method_of(std::string_view verb, bool named, std::string_view subresource) {
  if (verb == "GET") return named ? Method::kGet : Method::kList;
  if (verb == "DELETE") return Method::kDelete;
  if (verb == "POST") return subresource == "eviction" ? Method::kEvict : Method::kCreate;
  return subresource == "status" ? Method::kUpdateStatus : Method::kUpdate;
}

}  // namespace

// /api/v1 or /apis/GROUP/VERSION, then [namespaces/NAMESPACE/]RESOURCE[/NAME[/SUBRESOURCE]].
RequestPath::RequestPath(const Request& request) {
  const auto [path, query] = cut(request.target, '?');
  std::vector<std::string_view> parts = tokens_of(path, "/");
  const size_t given = parts.size();
  parts.resize(given + 8);
  size_t first = parts[0] == "api" ? 2 : 3;
  if (parts[first] == "namespaces" && given > first + 2) first += 2;
  name = parts[first + 1];
  subresource = parts[first + 2];
  method = method_of(request.method, !name.empty(), subresource);
  resource = parse_enum<Resource>(parts[first]);
  if (subresource == "scale") resource = Resource::kDeployments;
  if (parts[1].ends_with("metrics.k8s.io") && !parts[first].empty()) resource = Resource::kMetrics;
  const auto form = parse_form(query);
  is_watch = form.contains("watch");
  fills_cache = method == Method::kList && form.contains("resourceVersion");
}

}  // namespace scalerace::recording
