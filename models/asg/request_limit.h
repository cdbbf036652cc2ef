#pragma once

#include "models/api/program.h"
#include "models/asg/settings.h"

// AWS's limit on requests, and what the SDK does about it.
namespace scalerace::asg {

enum class Operation : uint8_t {
  kDescribeGroups,
  kDescribeActivities,
  kSetDesiredCapacity,
  kTerminate,
  kTag
};
constexpr auto enum_names(Operation) {
  return std::array{"DescribeAutoScalingGroups", "DescribeScalingActivities", "SetDesiredCapacity",
                    "TerminateInstanceInAutoScalingGroup", "CreateOrUpdateTags"};
}

// A call got at least one Throttling error.
struct CallThrottled {
  static constexpr std::string_view kName = "aws-call-throttled";
  Operation operation{};
  GroupId group;
  Time asked{};
  int errors = 0;
  bool failed = false;  // the SDK gave up

  void fields(auto&& f) const {
    f("operation", operation), f("group", group), f("asked", asked), f("errors", errors), f("failed", failed);
  }
};
std::string describe(const CallThrottled&, const Narration&);
Weight weigh(const CallThrottled&, const Record&);

// The token bucket that all of an account's calls to the Auto Scaling API share.
class AccountBucket {
 public:
  AccountBucket(const Settings& settings, Random random);

  bool take_token(Time now);

 private:
  const Settings& settings_;
  Random random_;
  Duration tokens_;  // one for each second, so that a rate times a duration is exact
  Time last_call_{};
};

// The retryer of the AWS SDK for Go.
class Retryer {
 public:
  Retryer(api::Program& program, AccountBucket& bucket, bool version_2)
      : program_(program),
        bucket_(bucket),
        version_2_(version_2),
        random_(program.random.stream("aws retries")) {}

  // Call it as a request reaches AWS. It tells whether that attempt or a later one got a token.
  Task<bool> get_through(Operation operation, GroupId group);

 private:
  static constexpr int kRetryQuota = 500;

  std::optional<Duration> back_off(int errors);

  api::Program& program_;
  AccountBucket& bucket_;
  bool version_2_;
  Random random_;
  int quota_ = kRetryQuota;
};

}  // namespace scalerace::asg
