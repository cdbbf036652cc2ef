#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>

namespace scalerace {

// A small lambda held in place, so that an event costs no allocation. It may capture only plain values.
class Callback {
 public:
  Callback() = default;

  template <class F>
    requires(!std::is_same_v<F, Callback>)
  Callback(F function)  // NOLINT(google-explicit-constructor): lambdas are passed as they are
      : invoke_([](const void* stored) { (*static_cast<const F*>(stored))(); }) {
    static_assert(std::is_trivially_copyable_v<F> && sizeof(F) <= sizeof(storage_));
    new (storage_.data()) F(function);
  }

  void operator()() const { invoke_(storage_.data()); }

 private:
  void (*invoke_)(const void*) = nullptr;
  alignas(8) std::array<std::byte, 24> storage_{};
};

}  // namespace scalerace
