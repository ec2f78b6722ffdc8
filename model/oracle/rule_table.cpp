#include "model/oracle/rule_table.hpp"

namespace jmemcheck::model {

// Each is defined in the file of rules/ that matches a header of contract/operations/.
void add_control_rules(std::vector<RuleEntry>& table);
void add_object_rules(std::vector<RuleEntry>& table);
void add_array_rules(std::vector<RuleEntry>& table);
void add_direct_rules(std::vector<RuleEntry>& table);
void add_string_rules(std::vector<RuleEntry>& table);
void add_heap_rules(std::vector<RuleEntry>& table);
void add_measure_rules(std::vector<RuleEntry>& table);
void add_heap_dump_rules(std::vector<RuleEntry>& table);
void add_placement_rules(std::vector<RuleEntry>& table);
void add_allocator_rules(std::vector<RuleEntry>& table);
void add_call_rules(std::vector<RuleEntry>& table);
void add_recursion_rules(std::vector<RuleEntry>& table);
void add_escape_rules(std::vector<RuleEntry>& table);
void add_reference_rules(std::vector<RuleEntry>& table);
void add_reclamation_rules(std::vector<RuleEntry>& table);
void add_finalisation_rules(std::vector<RuleEntry>& table);
void add_initialisation_rules(std::vector<RuleEntry>& table);
void add_thread_rules(std::vector<RuleEntry>& table);
void add_thread_start_rules(std::vector<RuleEntry>& table);
void add_descent_rules(std::vector<RuleEntry>& table);
void add_monitor_rules(std::vector<RuleEntry>& table);
void add_class_rules(std::vector<RuleEntry>& table);
void add_metadata_rules(std::vector<RuleEntry>& table);

std::span<const RuleEntry> rule_table() {
  static const std::vector<RuleEntry> table = [] {
    std::vector<RuleEntry> all(operation_table().size());
    add_control_rules(all);
    add_object_rules(all);
    add_array_rules(all);
    add_direct_rules(all);
    add_string_rules(all);
    add_heap_rules(all);
    add_measure_rules(all);
    add_heap_dump_rules(all);
    add_placement_rules(all);
    add_allocator_rules(all);
    add_call_rules(all);
    add_recursion_rules(all);
    add_escape_rules(all);
    add_reference_rules(all);
    add_reclamation_rules(all);
    add_finalisation_rules(all);
    add_initialisation_rules(all);
    add_thread_rules(all);
    add_thread_start_rules(all);
    add_descent_rules(all);
    add_monitor_rules(all);
    add_class_rules(all);
    add_metadata_rules(all);
    return all;
  }();
  return table;
}

}  // namespace jmemcheck::model
