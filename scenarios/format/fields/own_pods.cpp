// Rules about other pods. The models hold them among a workload's own pods, by hostname or zone; what asks
// for more is reported as ignored.

#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

// Which pods, in which domains.
struct PodScope {
  std::string topology_key;
  Labels match_labels;
  SelectorTerm match_expressions;
  std::vector<std::string> namespaces;
};

struct AntiTerm {
  PodScope scope;
  int weight = 1;
};

struct AntiTerms {
  std::vector<AntiTerm> required;
  std::vector<AntiTerm> preferred;
};

struct SpreadTerm {
  PodScope scope;
  SpreadConstraint constraint;
  bool honors_affinity = true;
};

PodScope scope_of(Topology topology) { return {.topology_key = std::string(name_of(topology))}; }

bool selects_own_pods(const PodScope& scope, const Value& workload) {
  const Value& name_space = workload["namespace"];
  const std::string own_namespace = name_space.is_null() ? WorkloadSpec().name_space : name_space.text();
  if (!scope.namespaces.empty() && std::ranges::count(scope.namespaces, own_namespace) == 0) return false;
  if (workload["labels"].is_null()) return true;
  Labels own;
  for (const Member& label : read_map(workload["labels"], "labels")) own[label.key] = label.value.text();
  return matches(scope.match_labels, own) && matches(scope.match_expressions, own);
}

// Empty, and reported, if the rule is not modelled.
std::optional<Topology> modelled_topology(const PodScope& scope, std::string_view path, bool required,
                                          const Value& source, Reading& reading) {
  const std::string name = fmt::format("{}.{}", path, required ? "required" : "preferred");
  const std::optional<Topology> topology = scope.topology_key == "failure-domain.beta.kubernetes.io/zone"
                                               ? Topology::kZone
                                               : parse_enum<Topology>(scope.topology_key);
  if (!topology) {
    reading.ignore(name + ".topologyKey",
                   fmt::format("the topology {} is not modelled", backticked(scope.topology_key)), source,
                   required);
  } else if (!selects_own_pods(scope, reading.item())) {
    reading.ignore(name + ".labelSelector", "rules about other workloads' pods are not modelled", source,
                   required);
    return std::nullopt;
  }
  return topology;
}

Fields scope_fields(PodScope& scope, const std::string& path) {
  const std::string_view why = "pods of all revisions are counted together";
  return {
      {"topologyKey", text(scope.topology_key), "`kubernetes.io/hostname` or `topology.kubernetes.io/zone`.",
       kRequired},
      {"labelSelector",
       map_of({{"matchLabels", labels(scope.match_labels), "Labels that the pods have."},
               {"matchExpressions", list(scope.match_expressions, requirement), "Tests of their labels."}}),
       "Must select the workload's own pods; none does too."},
      {"matchLabelKeys", unmodelled(path + ".matchLabelKeys", why, false),
       "Labels that narrow the selector."},
  };
}

Binding anti_term(AntiTerm& term) {
  const std::string path = "affinity.podAntiAffinity";
  const std::string_view why = "only the workload's own pods are counted";
  return sparse(map_of(joined({
      scope_fields(term.scope, path),
      {{"namespaces", list(term.scope.namespaces, text), "Must hold the workload's own."},
       {"namespaceSelector", unmodelled(path + ".namespaceSelector", why, false),
        "Selects further namespaces."},
       {"mismatchLabelKeys", unmodelled(path + ".mismatchLabelKeys", why, false),
        "Labels that must differ."}},
  })));
}

Binding weighted_anti_term(AntiTerm& term) {
  return map_of({{"weight", integer(term.weight, 1, 100), "Its weight.", kRequired},
                 {"podAffinityTerm", anti_term(term), "What it avoids.", kRequired}});
}

Binding anti_terms(AntiTerms& terms) {
  return map_of({
      {"requiredDuringSchedulingIgnoredDuringExecution", list(terms.required, anti_term),
       "At most one pod a domain."},
      {"preferredDuringSchedulingIgnoredDuringExecution", list(terms.preferred, weighted_anti_term),
       "The same, preferred."},
  });
}

Binding spread_term(SpreadTerm& term) {
  SpreadConstraint& c = term.constraint;
  return sparse(map_of(joined({
      scope_fields(term.scope, "topologySpreadConstraints"),
      {{"maxSkew", integer(c.max_skew, 1), "The greatest difference between domains."},
       {"whenUnsatisfiable", word_pair(c.required, "ScheduleAnyway", "DoNotSchedule"),
        "Whether it is only preferred."},
       {"minDomains", integer(c.min_domains, 1), "With fewer domains, the emptiest counts as having no pod."},
       {"nodeTaintsPolicy", word_pair(c.honor_taints, "Ignore", "Honor"),
        "Whether tainted nodes are left out."},
       {"nodeAffinityPolicy", word_pair(term.honors_affinity, "Ignore", "Honor"),
        "Only `Honor` is modelled."}},
  })));
}

}  // namespace

Binding pod_anti_affinity(std::vector<AntiAffinity>& anti) {
  const auto unpack = [&anti] {
    AntiTerms terms;
    for (const AntiAffinity& rule : anti) {
      (rule.weight ? terms.preferred : terms.required)
          .push_back({scope_of(rule.topology), rule.weight.value_or(1)});
    }
    return terms;
  };
  const auto pack = [&anti](AntiTerms& terms, const Value& value, Reading& reading) {
    for (const bool required : {true, false}) {
      for (const AntiTerm& term : required ? terms.required : terms.preferred) {
        const auto topology =
            modelled_topology(term.scope, "affinity.podAntiAffinity", required, value, reading);
        if (topology) anti.push_back({*topology, required ? std::nullopt : std::optional(term.weight)});
      }
    }
  };
  return staged<AntiTerms>(anti_terms, unpack, pack);
}

Binding spread_constraints(std::vector<SpreadConstraint>& spread) {
  using Terms = std::vector<SpreadTerm>;
  const auto unpack = [&spread] {
    Terms terms;
    for (const SpreadConstraint& constraint : spread)
      terms.push_back({scope_of(constraint.topology), constraint});
    return terms;
  };
  const auto pack = [&spread](Terms& terms, const Value& value, Reading& reading) {
    for (size_t position = 0; position < terms.size(); ++position) {
      auto& [scope, constraint, honors_affinity] = terms[position];
      const Value& source = value.items()[position];
      const auto topology =
          modelled_topology(scope, "topologySpreadConstraints", constraint.required, source, reading);
      if (!topology) continue;
      constraint.topology = *topology;
      spread.push_back(constraint);
      if (honors_affinity) continue;
      reading.ignore("topologySpreadConstraints.nodeAffinityPolicy",
                     "only nodes that the pods select are counted", source, constraint.required);
    }
  };
  return staged<Terms>([](Terms& terms) { return list(terms, spread_term); }, unpack, pack);
}

}  // namespace scalerace::fields
