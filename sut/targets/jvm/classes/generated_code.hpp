// The classes that are written for single operations. probe/Generated.java finds them again by the operands.
#pragma once

#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/frames.hpp"
#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/classes/attachments.hpp"

namespace jmemcheck::jvm {

void attach_generated_code(const Trace& trace, std::vector<Attachment>& attachments);

// Names and keeps the classes, in the order in which the probe initialises them.
class GeneratedClasses {
 public:
  explicit GeneratedClasses(std::vector<Attachment>& attachments) : attachments_(attachments) {}

  // Of the class that is added next, or of one after it.
  std::string next_name(int ahead = 0) const { return "Generated" + std::to_string(count_ + ahead); }
  int count() const { return count_; }

  void add(const ClassWriter& writer) {
    attachments_.push_back({writer.name(), writer.finish()});
    ++count_;
  }
  // For the one class of each operation that extends probe.Generated. It needs a constructor without parameters.
  void add_entry(ClassWriter& writer) {
    writer.add_self_registration({"probe/Generated", "registered", "Lprobe/Generated;"});
    add(writer);
  }

 private:
  std::vector<Attachment>& attachments_;
  int count_ = 0;
};

void write_classes(const op::Call& call, GeneratedClasses& classes);
void write_classes(const op::Recurse& recurse, GeneratedClasses& classes);
void write_classes(const op::Escape& escape, const Trace& trace, GeneratedClasses& classes);
void write_classes(const op::DiscardArray& discard, GeneratedClasses& classes);

// Adds 1 to an int field of the object in a local. Needs three operand slots.
void increment_field(Assembler& code, int local, const Member& field);

// Runs what `emit_block` writes while holding the monitor of the object in a local, as a Java compiler would have it.
void emit_synchronized(Assembler& code, int local, const std::function<void()>& emit_block);

}  // namespace jmemcheck::jvm
