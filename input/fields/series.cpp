#include "input/fields/series.h"

#include <fmt/core.h>

#include "input/fields/simple_bindings.h"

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

}  // namespace scalerace::fields
