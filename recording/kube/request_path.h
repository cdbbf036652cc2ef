#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/objects/events.h"
#include "models/objects/reasons.h"
#include "recording/system/http.h"

namespace scalerace::recording {

// What a request to the Kubernetes API is about.
struct RequestPath {
  explicit RequestPath(const Request& request);

  std::optional<Resource> resource;  // empty if no fault can name it
  std::string name;
  std::string subresource;
  Method method = Method::kGet;
  bool is_watch = false;
  bool fills_cache = false;  // an informer's list
};

}  // namespace scalerace::recording
