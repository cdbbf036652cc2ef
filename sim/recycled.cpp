#include "sim/recycled.h"

namespace scalerace {

// Frees a thread's lists when it ends.
struct Recycled::Release {
  ~Release() {
    for (Block*& list : free_) {
      while (list != nullptr) ::operator delete(std::exchange(list, list->next));
    }
  }
};

void* Recycled::allocate(size_t list) {
  thread_local const Release release;
  return ::operator new((list + 1) * kStep);
}

}  // namespace scalerace
