#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/ensure.h"

namespace scalerace {

// Values by id, at the cost of an array. Ids only rise, so it is kept in pages that are freed as they
// empty: an id that is gone costs a quarter of a byte. References stay good until their own erasure.
template <class Key, class T>
class IdMap {
 public:
  size_t size() const { return size_; }
  bool contains(Key id) const { return find(id) != nullptr; }

  const T* find(Key id) const {
    const size_t page = id.index() / kPageSize;
    if (page >= pages_.size() || !pages_[page] || (pages_[page]->used & bit_of(id)) == 0) return nullptr;
    return &pages_[page]->values[id.index() % kPageSize];
  }
  T* find(Key id) { return const_cast<T*>(static_cast<const IdMap*>(this)->find(id)); }

  const T& at(Key id) const {
    const T* value = find(id);
    ensure(value != nullptr, "an id names an object that exists");
    return *value;
  }
  T& at(Key id) { return const_cast<T&>(static_cast<const IdMap*>(this)->at(id)); }

  // Those that hold memory.
  size_t pages() const {
    return static_cast<size_t>(
        std::ranges::count_if(pages_, [](const auto& page) { return page != nullptr; }));
  }

  // Adds a default value if there is none.
  T& operator[](Key id) {
    const size_t index = id.index() / kPageSize;
    if (index >= pages_.size()) pages_.resize(index + 1);
    if (!pages_[index]) pages_[index] = spare_ ? std::move(spare_) : std::make_unique<Page>();
    Page& page = *pages_[index];
    if ((page.used & bit_of(id)) == 0) ++size_;
    page.used |= bit_of(id);
    return page.values[id.index() % kPageSize];
  }

  void erase(Key id) {
    T* value = find(id);
    if (value == nullptr) return;
    *value = T{};
    --size_;
    std::unique_ptr<Page>& page = pages_[id.index() / kPageSize];
    page->used &= ~bit_of(id);
    if (page->used == 0) spare_ = std::move(page);
  }

  // In order of id. `visit` must not add or erase.
  void for_each(auto&& visit) const {
    for (const std::unique_ptr<Page>& page : pages_) {
      if (!page) continue;
      for (uint32_t left = page->used; left != 0; left &= left - 1) {
        visit(static_cast<const T&>(page->values[static_cast<size_t>(std::countr_zero(left))]));
      }
    }
  }

 private:
  static constexpr size_t kPageSize = 32;

  struct Page {
    uint32_t used = 0;
    std::array<T, kPageSize> values{};
  };

  static uint32_t bit_of(Key id) { return 1U << (id.index() % kPageSize); }

  std::vector<std::unique_ptr<Page>> pages_;
  std::unique_ptr<Page> spare_;  // so that an id that comes and goes costs no allocation
  size_t size_ = 0;
};

}  // namespace scalerace
