#include "models/asg/releases.h"

#include "models/common/release_table.h"

namespace scalerace::asg {

ProviderRelease provider_release_of(Version autoscaler) {
  using namespace release_table;
  return look_up<ProviderRelease>(
      autoscaler,
      {
          {&ProviderRelease::placeholders,
           {{{12, 8}, {13}}, {{13, 7}, {14}}, {{14, 5}, {15}}, {{15, 3}, kOpen}}},
          {&ProviderRelease::unfulfillable, {{{24}, kOpen}}},
          {&ProviderRelease::refreshes_after_deletion_at_once, {{kFirst, {22}}}},
          {&ProviderRelease::sdk_version_2, {{{35}, kOpen}}},
          {&ProviderRelease::skips_terminating, {{{28}, kOpen}}},
          {&ProviderRelease::rereads_for_placeholders, {{{28, 6}, {29}}, {{29, 4}, {30}}, {{30, 2}, kOpen}}},
      });
}

}  // namespace scalerace::asg
