#include <doctest/doctest.h>

#include <array>
#include <map>
#include <memory>
#include <set>
#include <thread>
#include <vector>

#include "sim/random.h"
#include "sim/recycled.h"
#include "sim/slab.h"
#include "sim/timing_wheel.h"

namespace scalerace {
namespace {

TEST_CASE("a timing wheel gives what a sorted map gives, near and far times mixed") {
  Random random(11);
  TimingWheel<int> wheel;
  std::multimap<Time, int> expected;
  Time now{};
  for (int step = 0; step < 20'000 || !expected.empty(); ++step) {
    if (step < 20'000 && (expected.empty() || random.below(100) < 55)) {
      const Time time = now + Duration(random.below(uint64_t{1} << random.below(48)));
      wheel.push(time) = step;
      expected.emplace(time, step);
      continue;
    }
    now = expected.begin()->first;
    REQUIRE(wheel.earliest() == now);
    REQUIRE(wheel.pop() == expected.extract(expected.begin()).mapped());
  }
  CHECK(wheel.earliest() == kNever);
}

TEST_CASE("a slab uses a freed place again, and leaves the others alone") {
  Slab<int> slab;
  const auto first = slab.claim();
  const auto second = slab.claim();
  slab[first] = 1;
  slab[second] = 2;
  CHECK(slab.release(first) == 1);
  CHECK(slab.claim() == first);
  CHECK(slab.places().size() == 2);
  CHECK(slab[second] == 2);
}

template <size_t Size>
struct Filled : Recycled {
  std::array<char, Size> bytes;
};

template <size_t Size>
bool blocks_keep_their_bytes() {
  std::vector<std::unique_ptr<Filled<Size>>> blocks(20);
  Random random(Size);
  for (int step = 0; step < 200; ++step) {
    const size_t index = random.below(blocks.size());
    blocks[index] = std::make_unique<Filled<Size>>();
    blocks[index]->bytes.fill(static_cast<char>(index));
  }
  for (size_t index = 0; index < blocks.size(); ++index) {
    const std::array<char, Size>& bytes = blocks.at(index)->bytes;
    if (std::set(bytes.begin(), bytes.end()) != std::set{static_cast<char>(index)}) return false;
  }
  return true;
}

TEST_CASE("a freed block serves the next of about its size" * doctest::skip(!Recycled::kRecycles)) {
  void* block = Recycled::operator new(65);
  const auto address = reinterpret_cast<uintptr_t>(block);
  Recycled::operator delete(block, 65);
  const auto next = std::make_unique<Filled<128>>();
  CHECK(reinterpret_cast<uintptr_t>(next.get()) == address);
}

TEST_CASE("recycled blocks do not overlap, whatever their size and thread") {
  const auto all_sizes = [] {
    return blocks_keep_their_bytes<1>() && blocks_keep_their_bytes<64>() && blocks_keep_their_bytes<65>() &&
           blocks_keep_their_bytes<4096>() && blocks_keep_their_bytes<4097>();
  };
  bool elsewhere = false;
  std::thread other([&] { elsewhere = all_sizes(); });
  CHECK(all_sizes());
  other.join();
  CHECK(elsewhere);
}

}  // namespace
}  // namespace scalerace
