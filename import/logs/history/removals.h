#pragma once

#include <functional>
#include <list>

#include "import/logs/history/actions.h"

namespace scalerace::logs {

// Follows each removal from the choice of its machines to its end. Several run at once, and most lines
// about them name no machine; such a line is matched to the oldest that fits.
class RemovalTracker {
 public:
  RemovalTracker(const Inventory& inventory, Actions& actions) : inventory_(inventory), actions_(actions) {}

  void read(const Fact& fact);
  // False if no removal was under way in the group.
  bool attribute(FailedWrite& failure);
  // Those that a loop waits for have ended by the time that the next begins.
  void loop_began(const Fact& start);
  // The process or its log has ended.
  void finish();

 private:
  using Test = std::function<bool(const Removal&)>;

  size_t open(const Fact& fact, SizeReason reason, std::vector<MachineId> machines, int unnamed);
  std::optional<size_t> find(const Test& test) const;
  std::optional<size_t> naming(const Fact& fact) const;
  std::optional<size_t> called_in(GroupId group) const;
  std::optional<size_t> awaited() const;

  void choose_node(const Fact& fact);
  void remove_marked(const Fact& fact);
  void request(const Fact& fact);
  void decreased(const Fact& fact);
  void unchanged(const Fact& fact);
  void terminated(const Fact& fact);
  void set_capacity(const Fact& fact);
  void node_removed(const Fact& fact);

  void write(size_t removal, const Fact& line, Certainty certainty, std::optional<int> to, int units);
  void succeed(std::optional<size_t> removal, const Fact& line);
  void fail(std::optional<size_t> removal, const Fact& line);
  void end(size_t removal, const Fact* line);
  void end_without_line(const Test& test);
  void assign_lost_replies();
  bool commits_are_logged() const;

  const Inventory& inventory_;
  Actions& actions_;
  std::list<size_t> open_;
  std::vector<MachineId> marked_;
  std::set<MachineId> terminated_;
  // A write that may have been committed, and the removals that it may have been for.
  std::vector<std::pair<size_t, std::vector<size_t>>> uncertain_writes_;
};

}  // namespace scalerace::logs
