#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <map>
#include <set>

#include "checks/circumstances.h"

namespace scalerace {
namespace {

constexpr size_t kMostRecords = 400;
constexpr size_t kMostSteps = 12;
// Like records further apart than this are separate steps.
constexpr Duration kOneStep = 15s;

// An edge leads from an effect to a cause. Vertex 0, without a record, is the violation.
struct Happened {
  const Record* record = nullptr;
  int depth = 0;  // the fewest edges from the violation
};
using CausalGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Happened>;
using Vertex = CausalGraph::vertex_descriptor;
constexpr Vertex kViolation = 0;

// Only the past of one violation is made into a graph, nearest causes first.
CausalGraph graph_of(const Detection& finding, const Circumstances& circumstances) {
  CausalGraph graph(1);
  std::map<RecordId, Vertex> vertices;
  const auto link = [&](Vertex effect, const Record* cause) {
    if (cause == nullptr || (vertices.size() >= kMostRecords && !vertices.contains(cause->id))) return;
    const auto [entry, added] = vertices.try_emplace(cause->id, num_vertices(graph));
    if (added) add_vertex({cause, graph[effect].depth + 1}, graph);
    add_edge(effect, entry->second, graph);
  };
  for (const Record* fault : circumstances.of(finding)) link(kViolation, fault);
  for (const RecordId id : finding.evidence) link(kViolation, circumstances.find(id));
  for (Vertex effect = 1; effect < num_vertices(graph); ++effect) {
    const Record& record = *graph[effect].record;
    for (const RecordId id : record.causes) link(effect, circumstances.find(id));
    for (const Record* cause : circumstances.of(record)) link(effect, cause);
  }
  return graph;
}

struct ChainStep {
  std::vector<Vertex> vertices;  // in order of time
  int rank = 0;                  // the lowest are kept
};

// Evidence and the scenario's events come first, then key steps, then details; the nearer the sooner.
int rank_of(const Record& record, int depth) {
  if (depth == 1) return 0;
  if (record.as<record::EventBegan>() != nullptr) return 1;
  return depth + (weight_of(record) == Weight::kKeyStep ? 0 : 2);
}

std::vector<ChainStep> steps_of(const CausalGraph& graph) {
  std::map<RecordId, Vertex> in_order;
  for (Vertex vertex = 1; vertex < num_vertices(graph); ++vertex) {
    const Record& record = *graph[vertex].record;
    if (graph[vertex].depth == 1 || chain_use_of(record) == ChainUse::kStep) in_order[record.id] = vertex;
  }
  std::vector<ChainStep> steps;
  for (const auto& entry : in_order) {
    const Record& record = *graph[entry.second].record;
    const int rank = rank_of(record, graph[entry.second].depth);
    auto step = std::ranges::find_if(steps, [&](const ChainStep& each) {
      const Record& first = *graph[each.vertices.front()].record;
      return record.at - first.at <= kOneStep && alike(first, record);
    });
    if (step == steps.end()) step = steps.insert(step, {.rank = rank});
    step->vertices.push_back(entry.second);
    step->rank = std::min(step->rank, rank);
  }
  while (steps.size() > kMostSteps) steps.erase(std::ranges::max_element(steps, {}, &ChainStep::rank));
  return steps;
}

// The latest earlier steps that a step reaches without passing through another.
Causes causes_of(const CausalGraph& graph, const ChainStep& step, const std::vector<RecordId>& step_at) {
  const RecordId own = step_at[step.vertices.front()];
  std::set<RecordId, std::greater<>> reached;
  const auto is_another_step = [&](Vertex vertex, const CausalGraph& /*graph*/) {
    if (!step_at[vertex].valid() || step_at[vertex] == own) return false;
    if (step_at[vertex] < own) reached.insert(step_at[vertex]);
    return true;
  };
  std::vector<boost::default_color_type> colors(num_vertices(graph));
  for (const Vertex vertex : step.vertices) {
    boost::depth_first_visit(graph, vertex, boost::default_dfs_visitor(), colors.data(), is_another_step);
  }
  Causes causes{};
  std::copy_n(reached.begin(), std::min(reached.size(), causes.size()), causes.begin());
  return causes;
}

}  // namespace

std::vector<Narrated> chain_of_causes(const Detection& finding, const Circumstances& circumstances,
                                      const Names& names) {
  const CausalGraph graph = graph_of(finding, circumstances);
  const std::vector<ChainStep> steps = steps_of(graph);
  std::vector<RecordId> step_at(num_vertices(graph));
  for (const ChainStep& step : steps) {
    for (const Vertex vertex : step.vertices) step_at[vertex] = graph[step.vertices.front()].record->id;
  }
  std::vector<Narrated> chain;
  for (const ChainStep& step : steps) {
    std::vector<Record> records;
    records.reserve(step.vertices.size());
    for (const Vertex vertex : step.vertices) records.push_back(*graph[vertex].record);
    chain.push_back({records.front(), narrate(records, names)});
    chain.back().record.causes = causes_of(graph, step, step_at);
  }
  return chain;
}

}  // namespace scalerace
