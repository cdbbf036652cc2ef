#include "sim/event_queue.h"

#include "sim/process.h"

namespace scalerace {

void EventQueue::run_until(Time end) {
  end_ = end;
  while (pending_.earliest() <= end && pending_.earliest() < kNever) {
    now_ = pending_.earliest();
    const Pending event = pending_.pop();
    ++handled_;
    if (event.owner == nullptr) {
      event.callback();
    } else {
      event.owner->wake(event.epoch, event.callback);
    }
  }
  now_ = end;
}

}  // namespace scalerace
