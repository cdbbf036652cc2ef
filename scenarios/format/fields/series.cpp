#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

int64_t read_step_value(const Value& value, std::string_view key, SeriesUse use) {
  return use == SeriesUse::kCount ? read_int(value, key) : read_quantity(value, key).milli;
}

StepSeries read_steps(const Value& value, std::string_view key, SeriesUse use) {
  if (value.is_scalar()) return {{0s, read_step_value(value, key, use)}};
  StepSeries steps;
  for (const Value& step : read_list(value, key)) {
    if (step.items().size() != 2) {
      refuse_value(step, key, "a step of [time, value]", "Write steps as `[[0s, 3], [5m, 6]]`.");
    }
    const Time at = read_duration(step.items()[0], "time");
    if (!steps.empty() && at < steps.back().at) {
      throw InputError(step.where(),
                       fmt::format("the step at {} comes after that at {}", format_duration(at),
                                   format_duration(steps.back().at)),
                       "Put the steps in order of time.");
    }
    steps.push_back({at, read_step_value(step.items()[1], key, use)});
  }
  return steps;
}

Value write_steps(const StepSeries& steps, SeriesUse use) {
  if (steps.empty()) return {};
  Value written = Value::list();
  for (const auto& [at, amount] : steps) {
    written.push_back(Value::list(
        {Value::string(format_duration(at)),
         use == SeriesUse::kCount ? Value::integer(amount) : Value::plain(to_string(Quantity{amount}))}));
  }
  return written;
}

// A number, which may be finer than a quantity's thousandth, or a quantity.
Binding scale_factor(double& slot) {
  return {[&slot](const Value& value, std::string_view key, Reading&) {
            slot = parse_number(value.text()) ? read_number(value, key, 0, 1e18)
                                              : static_cast<double>(read_quantity(value, key).milli) / 1e3;
          },
          [&slot] { return Value::real(slot); }, [] { return sample_schema<Quantity>(quantity); }};
}

Binding series_reference(SeriesReference& reference) {
  return map_of({
      {"file", text(reference.file), "CSV or Prometheus JSON, relative to this file.", kRequired},
      {"select", text(reference.select), "Which of the file's series, if it has several."},
      {"scale", scale_factor(reference.scale),
       "Multiplies each value. CPU is in cores, and memory in bytes."},
      {"hold", truth(reference.hold), "Accept a series that covers less than half of the run."},
  });
}

StepSeries read_series_file(const Value& value, std::string_view key, SeriesUse use, Reading& reading) {
  SeriesReference reference{.has_scale = !value["scale"].is_null(), .use = use, .where = value.where()};
  series_reference(reference).read(value, key, reading);
  if (reading.options().read_series) return reading.options().read_series(reference);
  throw InputError(value.where(), "series files cannot be read here", "Write the steps out.");
}

Value series_schema(SeriesUse use) {
  const Value amount =
      use == SeriesUse::kCount ? schema_of("whole number", {"integer"}) : sample_schema<Quantity>(quantity);
  const Value two = Value::integer(2);
  const Value step = list_schema(schema_of("time, then value", {"string", "number"}))
                         .with("minItems", two)
                         .with("maxItems", two);
  return any_of_schema("series",
                       {amount, list_schema(step), sample_schema<SeriesReference>(series_reference)});
}

Binding resource_load(ResourceLoad& load, SeriesUse use) {
  const Binding total = series(load.total, use);
  const Binding per_pod =
      map_of({{"perPod", optional(load.per_pod, quantity), "What each Ready pod uses.", kRequired}});
  return {[total, per_pod](const Value& value, std::string_view key, Reading& reading) {
            (value["perPod"].is_null() ? total : per_pod).read(value, key, reading);
          },
          [total, per_pod, &load] { return (load.per_pod ? per_pod : total).write(); },
          [total, per_pod] {
            Value schema = total.schema();
            schema.edit("anyOf").push_back(per_pod.schema());
            return schema;
          }};
}

}  // namespace

Binding series(StepSeries& steps, SeriesUse use) {
  return {[&steps, use](const Value& value, std::string_view key, Reading& reading) {
            steps = value.is_map() ? read_series_file(value, key, use, reading) : read_steps(value, key, use);
            if (steps.empty())
              refuse_value(value, key, "a series", "Give at least one step, such as `[[0s, 3]]`.");
            reading.count_points(steps.size(), value);
          },
          [&steps, use] { return write_steps(steps, use); }, [use] { return series_schema(use); }};
}

Binding workload_load(Load& load) {
  const auto amounts = [](StepSeries& steps) { return series(steps, SeriesUse::kMetric); };
  const auto usage = [](Usage& use) {
    return map_of({{"cpu", resource_load(use.cpu, SeriesUse::kCpu), "Written as the pods' `cpu` is."},
                   {"memory", resource_load(use.memory, SeriesUse::kMemory), "The same for memory."}});
  };
  return map_of({
      {"cpu", resource_load(load.cpu, SeriesUse::kCpu),
       "The total, which Ready pods share evenly; or `{perPod: 100m}`."},
      {"memory", resource_load(load.memory, SeriesUse::kMemory), "The same for memory."},
      {"containers", entries(load.containers, usage),
       "What single containers use, by name, for ContainerResource metrics. Without it they share the pods' "
       "load in "
       "proportion to their requests."},
      {"capacity",
       map_of(
           {{"cpu", optional(load.cpu.capacity, quantity), "Of cpu.", false, "the limit, else the request"},
            {"memory", optional(load.memory.capacity, quantity), "Of memory.", false,
             "the limit, else the request"}}),
       "More than this for each Ready pod is overload."},
      {"external", entries(load.external, amounts),
       "A series for each External, Pods or Object metric, by name."},
      {"unready",
       map_of({{"cpu", quantity(load.cpu.unready), "Of cpu."},
               {"memory", quantity(load.memory.unready), "Of memory."}}),
       "What a Running pod uses before it is Ready."},
      {"metricsWindow", duration(load.metrics_window), "The window that a sample claims."},
  });
}

}  // namespace scalerace::fields
