#include "properties/shrinking/simplifications.hpp"

#include <algorithm>
#include <bit>

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "properties/shrinking/declarations.hpp"
#include "properties/shrinking/scripts.hpp"

namespace jmemcheck::shrinking {
namespace {

using Candidate = std::optional<Trace>;

std::size_t operation_count(const Trace& trace) { return trace.operations.size(); }

Candidate if_different(Trace candidate, const Trace& original) {
  return candidate == original ? std::nullopt : Candidate(std::move(candidate));
}

// Chunks are counted from the end, because later operations depend on earlier ones and not the reverse. The last
// operation is the one that fails, so it stays unless it goes alone.
Simplification delete_chunks(std::size_t size) {
  const std::size_t spared = size == 1 ? 0 : 1;
  return {[=](const Trace& trace) {
            const std::size_t length = operation_count(trace);
            return length > size / 2 + spared ? (length - spared + size - 1) / size : 0;
          },
          [=](const Trace& trace, std::size_t number) -> Candidate {
            const std::size_t end = operation_count(trace) - spared - number * size;
            return filter_operations(trace, [&](std::size_t at) { return at >= end || at + size < end; });
          }};
}

// Where the failure needs two operations that cancel, such as a fill and its release, neither can go alone.
Candidate delete_pair(const Trace& trace, std::size_t number) {
  const std::size_t first = number / operation_count(trace);
  const std::size_t second = number % operation_count(trace);
  if (first >= second || second + 1 == operation_count(trace)) {
    return std::nullopt;
  }
  return filter_operations(trace, [&](std::size_t at) { return at != first && at != second; });
}

// Deletes an operation that copies or loads a reference, and lets later ones use its source in place of its result.
Candidate bypass(const Trace& trace, std::size_t position) {
  const Operation& bypassed = trace.operations[position];
  const auto& operands = bypassed.info().operands;
  if (operands.size() < 2 || operands[0].kind != OperandKind::slot || operands[1].kind != OperandKind::slot) {
    return std::nullopt;
  }
  Trace candidate = filter_operations(trace, [&](std::size_t at) { return at != position; });
  for_each_operand(std::span(candidate.operations).subspan(position), [&](OperandKind kind, std::int64_t& operand) {
    if (kind == OperandKind::slot && operand == bypassed.operands[0]) {
      operand = bypassed.operands[1];
    }
  });
  return candidate;
}

// Bulk allocation often matters only for the collection that it brings about.
Candidate replace_by_collection(const Trace& trace, std::size_t number) {
  const Operation& operation = trace.operations[number / 2];
  if (!operation.is<op::Churn>() && !operation.is<op::FillHeap>()) {
    return std::nullopt;
  }
  Trace candidate = trace;
  candidate.operations[number / 2] =
      number % 2 == 0 ? Operation::of(op::CollectYoung{}) : Operation::of(op::CollectFull{});
  return candidate;
}

constexpr std::size_t simpler_values = 4;

// A value nearer to zero, or the operand itself.
std::int64_t simpler_operand(const OperandInfo& info, std::int64_t operand, std::size_t choice, Amounts amounts) {
  if (info.kind == OperandKind::value) {
    return choice == 0 && operand != 0 ? 1 : operand;
  }
  const bool is_number = info.kind == OperandKind::number || info.kind == OperandKind::optional_number;
  if (!is_number || operand == OptionalLength::absent) {
    return operand;
  }
  // A length may be negative, and is no amount: where it overflows is the same in every run.
  constexpr std::int64_t least_amount = 64;
  if (amounts == Amounts::kept && choice >= 2 && info.min >= 0 && operand > least_amount) {
    return operand;
  }
  const std::int64_t sign = operand < 0 ? -1 : 1;
  const std::array<std::int64_t, simpler_values> choices{0, sign, operand / 2,
                                                         operand - sign * (1 + sign * operand / 8)};
  const std::int64_t simpler = std::clamp(choices.at(choice), info.min, info.max);
  const bool tried = std::find(choices.begin(), choices.begin() + choice, simpler) != choices.begin() + choice;
  return !tried && std::abs(simpler) < std::abs(operand) ? simpler : operand;
}

Candidate simplify_operand(const Trace& trace, std::size_t number, Amounts amounts) {
  // From the end again: an index must shrink before the length that it lies in can.
  const std::size_t position = operation_count(trace) - 1 - number / (max_operands * simpler_values);
  const std::size_t index = number / simpler_values % max_operands;
  const Operation& operation = trace.operations[position];
  if (index >= operation.info().operands.size()) {
    return std::nullopt;
  }
  const std::int64_t simpler =
      simpler_operand(operation.info().operands[index], operation.operands[index], number % simpler_values, amounts);
  if (simpler == operation.operands[index]) {
    return std::nullopt;
  }
  Trace candidate = trace;
  candidate.operations[position].operands[index] = simpler;
  return candidate;
}

// max_heap stays: the other sizes are valid only within it.
Candidate reset_setting(const Trace& trace, std::size_t number) {
  Trace candidate = trace;
  if (const Setting setting = setting_table()[number].setting; setting != Setting::max_heap) {
    candidate.settings.reset(setting);
  }
  return if_different(std::move(candidate), trace);
}

Candidate number_slots_in_order(const Trace& trace, std::size_t /*number*/) {
  Trace candidate = trace;
  std::vector<std::int64_t> seen;
  for_each_operand(candidate.operations, [&](OperandKind kind, std::int64_t& operand) {
    if (kind == OperandKind::slot) {
      if (std::ranges::find(seen, operand) == seen.end()) {
        seen.push_back(operand);
      }
      operand = std::ranges::find(seen, operand) - seen.begin();
    }
  });
  return if_different(std::move(candidate), trace);
}

std::vector<Simplification> list_simplifications(Amounts amounts) {
  constexpr std::size_t most_operations_for_pairs = 24;
  const auto per_operation = [](std::size_t each) {
    return [each](const Trace& trace) { return operation_count(trace) * each; };
  };
  std::vector<Simplification> list;
  for (std::size_t size = std::bit_floor<std::size_t>(Trace::max_steps); size > 0; size /= 2) {
    list.push_back(delete_chunks(size));
  }
  list.push_back({per_operation(2), replace_by_collection});
  list.push_back({per_operation(1), bypass});
  list.push_back({[](const Trace&) { return setting_count; }, reset_setting});
  list.push_back({per_operation(max_operands * simpler_values), [amounts](const Trace& trace, std::size_t number) {
                    return simplify_operand(trace, number, amounts);
                  }});
  std::ranges::move(declaration_simplifications(), std::back_inserter(list));
  std::ranges::move(script_simplifications(), std::back_inserter(list));
  list.push_back({[](const Trace&) { return 1; }, number_slots_in_order});
  list.push_back({[](const Trace& trace) {
                    const std::size_t length = operation_count(trace);
                    return length <= most_operations_for_pairs ? length * length : 0;
                  },
                  delete_pair});
  return list;
}

}  // namespace

Trace filter_operations(const Trace& trace, const std::function<bool(std::size_t)>& keep) {
  const std::size_t length = operation_count(trace);
  std::vector<std::uint32_t> kept_before(length + 1);
  for (std::size_t at = 0; at < length; ++at) {
    kept_before[at + 1] = kept_before[at] + (keep(at) ? 1 : 0);
  }
  Trace filtered = trace;
  filtered.operations.clear();
  for (std::size_t at = 0; at < length; ++at) {
    if (kept_before[at + 1] > kept_before[at]) {
      Operation& kept = filtered.operations.emplace_back(trace.operations[at]);
      kept.body_size = kept_before[at + 1 + kept.body_size] - kept_before[at + 1];
    }
  }
  return filtered;
}

const std::vector<Simplification>& simplifications(Amounts amounts) {
  static const std::array all{list_simplifications(Amounts::searched), list_simplifications(Amounts::kept)};
  return all.at(static_cast<std::size_t>(amounts));
}

}  // namespace jmemcheck::shrinking
