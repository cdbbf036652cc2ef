#pragma once

namespace scalerace::testing {

// Whether the libraries are. Test bodies never are, so they cannot ask their own compiler.
bool is_optimised();

}  // namespace scalerace::testing
