#pragma once

#include <algorithm>
#include <initializer_list>

#include "sim/version.h"

// Tables of the 1.x releases in which a behaviour holds.
namespace scalerace::release_table {

struct Point {
  int minor = 0;
  int patch = 0;
};
constexpr Point kFirst{0};
constexpr Point kOpen{1'000'000};

// From the first release, up to and without the second.
struct Span {
  Point from;
  Point before;
};

template <class Release>
struct Row {
  bool Release::* behaviour;
  std::initializer_list<Span> spans;  // several mean a change that was backported to older minor releases
};

template <class Release>
Release look_up(Version version, std::initializer_list<Row<Release>> table) {
  const auto reached = [&](Point point) { return version >= Version{1, point.minor, point.patch}; };
  Release release;
  for (const Row<Release>& row : table) {
    release.*row.behaviour = std::ranges::any_of(
        row.spans, [&](Span span) { return reached(span.from) && !reached(span.before); });
  }
  return release;
}

}  // namespace scalerace::release_table
