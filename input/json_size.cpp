#include "input/json_size.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

namespace scalerace {
namespace {

class JsonMeter final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonMeter(const JsonSize& most) : most_(most) {}

  const JsonSize& size() const { return size_; }

  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(number_integer_t /*value*/) override { return count_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count_value(); }
  bool string(string_t& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& /*name*/) override {
    size_.fields = std::max(size_.fields, ++open_fields_.back());
    return size_.fields <= most_.fields;
  }
  bool parse_error(size_t at, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    size_.error_at = at;
    return false;
  }

 private:
  bool count_value() { return ++size_.values <= most_.values; }
  bool open() {
    open_fields_.push_back(0);
    size_.depth = std::max(size_.depth, std::ssize(open_fields_));
    return count_value() && size_.depth <= most_.depth;
  }
  bool close() {
    open_fields_.pop_back();
    return true;
  }

  JsonSize most_;
  JsonSize size_;
  std::vector<int64_t> open_fields_;  // so far, in each list or object that is open
};

}  // namespace

JsonSize measure_json(std::string_view text, const JsonSize& most) {
  JsonMeter meter(most);
  nlohmann::json::sax_parse(text, &meter, nlohmann::json::input_format_t::json, false);
  return meter.size();
}

}  // namespace scalerace
