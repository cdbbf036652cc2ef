#include "input/json_size.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

namespace scalerace {
namespace {

struct JsonMeter final : nlohmann::json::json_sax_t {
  JsonSize most;
  JsonSize size;
  std::vector<int64_t> open_fields;  // so far, in each list or object that is open

  bool null() override { return count_value(); }
  bool boolean(bool) override { return count_value(); }
  bool number_integer(number_integer_t) override { return count_value(); }
  bool number_unsigned(number_unsigned_t) override { return count_value(); }
  bool number_float(number_float_t, const string_t&) override { return count_value(); }
  bool string(string_t&) override { return count_value(); }
  bool binary(binary_t&) override { return count_value(); }
  bool start_object(size_t) override { return open(); }
  bool start_array(size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t&) override {
    size.fields = std::max(size.fields, ++open_fields.back());
    return size.fields <= most.fields;
  }
  bool parse_error(size_t at, const std::string&, const nlohmann::json::exception&) override {
    size.error_at = at;
    return false;
  }

  bool count_value() { return ++size.values <= most.values; }
  bool open() {
    open_fields.push_back(0);
    size.depth = std::max(size.depth, std::ssize(open_fields));
    return count_value() && size.depth <= most.depth;
  }
  bool close() {
    open_fields.pop_back();
    return true;
  }
};

}  // namespace

JsonSize measure_json(std::string_view text, const JsonSize& most) {
  JsonMeter meter;
  meter.most = most;
  nlohmann::json::sax_parse(text, &meter, nlohmann::json::input_format_t::json, false);
  return meter.size;
}

}  // namespace scalerace
