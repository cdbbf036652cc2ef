#pragma once

#include <scalerace/policy.h>

#include <algorithm>

// A machine lowers its group's count once, in the write that records its name.
class CountOnce : public scalerace::Policy {
 public:
  std::optional<scalerace::RemovalProtocol> removal_protocol() override {
    return scalerace::RemovalProtocol{.ledger = true, .keep_until_gone = true};
  }

  std::optional<scalerace::RemovalAnswer> removal(const scalerace::RemovalQuestion& question) override {
    scalerace::RemovalAnswer answer{question.replicas, {}};
    for (const scalerace::MachineView& machine : question.machines) {
      if (std::ranges::count(question.recorded, machine.id) > 0 || answer.replicas <= question.min) continue;
      answer.record.push_back(machine.id);
      --answer.replicas;
    }
    return answer;
  }
};
