#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>

#include "model/contract/nesting.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/text/nearest.hpp"
#include "model/contract/text/script_text.hpp"
#include "model/contract/text/trace_text.hpp"
#include "model/contract/text/values.hpp"

namespace jmemcheck {
namespace {

constexpr std::size_t max_file_bytes = 1 * gib;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::string_view blanks = " \t\r";

std::optional<Kind> kind_named(std::string_view word) {
  for (int i = 0; i < kind_count; ++i) {
    if (word == lower_case(name_of(static_cast<Kind>(i)))) {
      return static_cast<Kind>(i);
    }
  }
  return std::nullopt;
}

// Reads line by line. Letter case never matters, so each line is lowered first.
class TraceReader {
 public:
  explicit TraceReader(std::string_view file_name) : file_name_(file_name) {}

  Trace read(std::string_view text) {
    if (text.starts_with(byte_order_mark)) {
      text.remove_prefix(byte_order_mark.size());
    }
    bool has_header = false;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
      ++line_number_;
      line_ = lower_case(line.substr(0, line.find('#')));
      rest_ = line_;
      if (at_line_end()) {
        continue;
      }
      try {
        has_header ? read_statement() : read_header();
      } catch (const ScriptReader::Refusal& refusal) {
        refuse("{}{}", refusal.word.empty() ? "" : quote(refusal.word) + ": ", refusal.what());
      }
      has_header = true;
      if (!at_line_end()) {
        refuse("unexpected {} at the end of the line", quote(next_word("")));
      }
    }
    if (!has_header) {
      throw TraceError(fmt::format("{}:1: the file holds no trace", file_name_));
    }
    if (!open_bodies_.empty()) {
      line_number_ = open_bodies_.back().line_number;
      refuse("this '{{' is never closed");
    }
    return std::move(trace_);
  }

 private:
  struct OpenBody {
    std::size_t operation_index;
    std::size_t line_number;
    std::int64_t rounds;
  };

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    throw TraceError(
        fmt::format("{}:{}: {}", file_name_, line_number_, fmt::format(cause, std::forward<Args>(args)...)));
  }

  bool at_line_end() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(blanks)));
    return rest_.empty();
  }

  std::string_view next_word(std::string_view wanted) {
    if (at_line_end()) {
      refuse("the line ends where {} should follow", wanted);
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of(blanks));
    rest_.remove_prefix(word.size());
    return word;
  }

  bool skip_word(std::string_view word) {
    const std::string_view before = rest_;
    if (!at_line_end() && next_word("") == word) {
      return true;
    }
    rest_ = before;
    return false;
  }

  void read_header() {
    if (!skip_word(trace_magic)) {
      refuse("not a trace: it must be UTF-8 text that starts with '{} {}'", trace_magic, trace_format_version);
    }
    if (const std::string_view version = next_word("the format version");
        parse_integer(version) != trace_format_version) {
      refuse("format version {} is unknown; this release reads version {}", quote(version), trace_format_version);
    }
  }

  void read_statement() {
    const std::string_view word = next_word("");
    if (word == "}") {
      close_body();
    } else if (word == "class") {
      read_class();
    } else if (word == "set") {
      read_setting();
    } else if (ScriptReader::begins_line(word)) {
      read_script_line(word);
    } else {
      read_operation(word);
    }
  }

  template <class Table>
  const auto& entry_named(const Table& table, std::string_view name, std::string_view what) const {
    return known_entry(what, name, table, [this](std::string_view cause) { refuse("{}", cause); });
  }

  void read_setting() {
    const SettingInfo& info = entry_named(setting_table(), next_word("a setting"), "setting");
    if (!trace_.operations.empty()) {
      refuse("a setting holds for the whole trace, so it must come before the first operation");
    }
    if (!settings_seen_.emplace(info.setting, line_number_).second) {
      refuse("{} is already set on line {}", info.name, settings_seen_[info.setting]);
    }
    const std::string_view word = next_word("a value");
    const auto value = info.is_size ? parse_size(word) : parse_integer(word);
    if (!value || *value < info.min || *value > info.max) {
      refuse("{} takes a {} from {} to {}, not {}", info.name, info.is_size ? "size" : "number", format_size(info.min),
             format_size(info.max), quote(word));
    }
    trace_.settings.set(info.setting, *value);
  }

  void read_class() {
    const std::string name(next_word("a class name"));
    if (name.find_first_of(".[") != std::string::npos || kind_named(name)) {
      refuse("{} cannot name a class", quote(name));
    }
    ClassShape shape;
    if (skip_word("extends")) {
      shape.superclass = class_named(next_word("the superclass"));
    }
    shape.cloneable = skip_word("cloneable");
    if (skip_word("fields")) {
      while (!at_line_end() && shape.fields.size() <= Trace::max_own_fields) {
        shape.fields.push_back(read_kind("a field type"));
      }
    }
    if (shape.fields.size() > Trace::max_own_fields || trace_.classes.size() == Trace::max_classes) {
      refuse("a trace has at most {} classes of at most {} fields each", Trace::max_classes, Trace::max_own_fields);
    }
    if (!class_indices_.emplace(name, trace_.classes.size()).second) {
      refuse("class {} is declared twice", quote(name));
    }
    trace_.classes.push_back(std::move(shape));
  }

  void read_script_line(std::string_view keyword) {
    std::vector words{keyword};
    while (!at_line_end()) {
      words.push_back(next_word(""));
    }
    scripts_.read_line(words);
  }

  void read_operation(std::string_view name) {
    const OperationInfo& info = entry_named(operation_table(), name, "operation");
    Operation operation{static_cast<OpCode>(&info - operation_table().data())};
    for (std::size_t i = 0; i < info.operands.size(); ++i) {
      operation.operands[i] = read_operand(info.operands[i]);
    }
    check_nesting(operation.code);
    const std::int64_t rounds = open_bodies_.empty() ? 1 : open_bodies_.back().rounds;
    const std::int64_t inner_rounds =
        rounds * (operation.is<op::Repeat>() ? std::max<std::int64_t>(1, operation.as<op::Repeat>().times.value) : 1);
    steps_ += inner_rounds;
    if (steps_ > Trace::max_steps) {
      refuse("a trace has at most {} steps, counting every round of a repeat", Trace::max_steps);
    }
    if (info.has_body) {
      if (!skip_word("{")) {
        refuse("{} takes a body, so the line must end in ' {{'", info.name);
      }
      if (open_bodies_.size() == Trace::max_nesting) {
        refuse("bodies nest at most {} deep", Trace::max_nesting);
      }
      open_bodies_.push_back({trace_.operations.size(), line_number_, inner_rounds});
    }
    trace_.operations.push_back(operation);
  }

  void check_nesting(OpCode inner) const {
    std::vector<OpCode> enclosing(open_bodies_.size());
    std::ranges::transform(open_bodies_, enclosing.begin(),
                           [&](const auto& body) { return trace_.operations[body.operation_index].code; });
    if (const auto fault = nesting_fault(enclosing, inner)) {
      refuse("{}", *fault);
    }
  }

  void close_body() {
    if (open_bodies_.empty()) {
      refuse("this '}}' closes no body");
    }
    const std::size_t index = open_bodies_.back().operation_index;
    trace_.operations[index].body_size = static_cast<std::uint32_t>(trace_.operations.size() - index - 1);
    open_bodies_.pop_back();
  }

  std::int64_t read_operand(const OperandInfo& info) {
    switch (info.kind) {
      case OperandKind::slot:
        return read_slot();
      case OperandKind::optional_number:
        return at_line_end() || skip_word("-") ? OptionalLength::absent : read_number(info);
      case OperandKind::number:
        return read_number(info);
      case OperandKind::value:
        return read_value();
      case OperandKind::element_kind:
        value_kind_ = read_kind("a primitive type");
        if (value_kind_ == Kind::reference) {
          refuse("expected a primitive type; references have operations of their own, ending in _ref");
        }
        return static_cast<std::int64_t>(value_kind_);
      case OperandKind::class_type:
      case OperandKind::array_type:
      case OperandKind::any_type:
        return read_type(info.kind).code();
      case OperandKind::scripted_type:
        return scripts_.read_class(next_word("a scripted class"));
      case OperandKind::class_use:
        return scripts_.read_use(next_word("a use such as get(K0)")).code();
      case OperandKind::primitive_field:
      case OperandKind::reference_field:
        break;
    }
    return read_field(info.kind == OperandKind::reference_field).code();
  }

  std::int64_t read_slot() {
    const std::string_view word = next_word("a slot");
    const auto index = word.starts_with('s') ? parse_integer(word.substr(1)) : std::nullopt;
    if (!index || *index < 0 || *index >= slot_count) {
      refuse("expected a slot from s0 to s{}, found {}", slot_count - 1, quote(word));
    }
    return *index;
  }

  std::int64_t read_number(const OperandInfo& info) {
    const std::string_view word = next_word("a number");
    const auto number = parse_integer(word);
    if (!number || *number < info.min || *number > info.max) {
      refuse("expected a number from {} to {}, found {}", info.min, info.max, quote(word));
    }
    return *number;
  }

  std::int64_t read_value() {
    const std::string_view word = next_word("a value");
    const auto value = parse_value(value_kind_, word);
    if (!value) {
      refuse("expected a value of type {}, found {}", name_of(value_kind_), quote(word));
    }
    return static_cast<std::int64_t>(*value);
  }

  Kind read_kind(std::string_view wanted) {
    const std::string_view word = next_word(wanted);
    const auto kind = kind_named(word);
    if (!kind) {
      refuse("expected {}, found {}", wanted, quote(word));
    }
    return *kind;
  }

  int class_named(std::string_view name) const {
    const auto found = class_indices_.find(name);
    if (found == class_indices_.end()) {
      refuse("no class {} is declared above this line", quote(name));
    }
    return found->second;
  }

  Type read_type(OperandKind allowed) {
    const std::string_view word = next_word("a type");
    std::string_view base = word;
    int dimensions = 0;
    for (; base.ends_with("[]"); base.remove_suffix(2)) {
      ++dimensions;
    }
    if (allowed == OperandKind::class_type || (allowed == OperandKind::any_type && dimensions == 0)) {
      return Type::of_class(class_named(word));
    }
    const auto kind = kind_named(base);
    if (!kind || dimensions < 1 || dimensions > Type::max_dimensions) {
      refuse("expected an array type such as int[] or Object[][], of at most {} dimensions, found {}",
             Type::max_dimensions, quote(word));
    }
    return Type::array_of(*kind, dimensions);
  }

  FieldId read_field(bool reference) {
    const std::string_view word = next_word("a field");
    const std::size_t dot = word.find(".f");
    const auto position = dot == std::string_view::npos ? std::nullopt : parse_integer(word.substr(dot + 2));
    if (!position) {
      refuse("expected a field such as C0.f1, found {}", quote(word));
    }
    const int class_index = class_named(word.substr(0, dot));
    const auto& fields = trace_.classes[class_index].fields;
    if (*position < 0 || *position >= std::ssize(fields)) {
      refuse("there is no field {}: the class declares {}, numbered from f0", quote(word), fields.size());
    }
    value_kind_ = fields[*position];
    if ((value_kind_ == Kind::reference) != reference) {
      refuse("this operation takes a {} field, but {} has the type {}", reference ? "reference" : "primitive",
             quote(word), name_of(value_kind_));
    }
    return {class_index, static_cast<int>(*position)};
  }

  std::string_view file_name_;
  std::size_t line_number_ = 0;
  std::string line_;
  std::string_view rest_;  // the unread part of line_

  Trace trace_;
  ScriptReader scripts_{trace_.scripted};
  std::map<std::string, int, std::less<>> class_indices_;
  std::map<Setting, std::size_t> settings_seen_;
  std::vector<OpenBody> open_bodies_;
  std::int64_t steps_ = 0;
  Kind value_kind_ = Kind::long_int;
};

}  // namespace

Trace parse_trace(std::string_view text, std::string_view file_name) { return TraceReader(file_name).read(text); }

Trace read_trace(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> block{}; stream && text.size() <= max_file_bytes;) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
  }
  if (text.size() > max_file_bytes) {
    throw TraceError(fmt::format("{}: a trace file has at most {} bytes", file.string(), max_file_bytes));
  }
  if (!stream.eof()) {
    throw TraceError(fmt::format("{}: cannot read the trace: {}", file.string(), std::strerror(errno)));
  }
  return parse_trace(text, file.string());
}

}  // namespace jmemcheck
