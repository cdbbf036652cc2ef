#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace scalerace {

// A base for what is made and freed with every request, such as a coroutine's frame. A freed block
// waits in its thread's list for the next of its size, which is several times cheaper than malloc.
class Recycled {
 public:
  // AddressSanitizer must see every block freed, or it would miss a frame that is used afterwards.
#if defined(__SANITIZE_ADDRESS__)
  static constexpr bool kRecycles = false;
#elif defined(__has_feature)
  static constexpr bool kRecycles = !__has_feature(address_sanitizer);
#else
  static constexpr bool kRecycles = true;
#endif

  static void* operator new(size_t size) {
    const size_t list = list_for(size);
    if (list >= kLists) return ::operator new(size);
    return free_[list] != nullptr ? std::exchange(free_[list], free_[list]->next) : allocate(list);
  }

  static void operator delete(void* block, size_t size) {
    const size_t list = list_for(size);
    if (list >= kLists) return ::operator delete(block);
    free_[list] = ::new (block) Block{free_[list]};
  }

 private:
  struct Block {
    Block* next;
  };
  struct Release;

  static constexpr size_t kStep = 64;
  static constexpr size_t kLists = 64;

  static size_t list_for(size_t size) { return kRecycles ? (size - 1) / kStep : kLists; }
  static void* allocate(size_t list);

  static constinit inline thread_local std::array<Block*, kLists> free_{};
};

// For std::allocate_shared.
template <class T>
struct RecyclingAllocator {
  using value_type = T;

  RecyclingAllocator() = default;
  template <class Other>
  explicit RecyclingAllocator(const RecyclingAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(Recycled::operator new(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { Recycled::operator delete(block, count * sizeof(T)); }
  bool operator==(const RecyclingAllocator&) const = default;
};

}  // namespace scalerace
