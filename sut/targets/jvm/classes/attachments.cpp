#include "sut/targets/jvm/classes/attachments.hpp"

#include "sut/targets/jvm/classes/generated_code.hpp"
#include "sut/targets/jvm/classes/literal_holder.hpp"
#include "sut/targets/jvm/classes/loaded_attachments.hpp"
#include "sut/targets/jvm/classes/scripted_classes.hpp"
#include "sut/targets/jvm/classes/shape_classes.hpp"

namespace jmemcheck::jvm {

// One line for each area that generates something.
std::vector<Attachment> attachments_of(const Trace& trace) {
  std::vector<Attachment> attachments;
  attach_shape_classes(trace, attachments);
  attach_literal_holder(attachments);
  attach_generated_code(trace, attachments);
  attach_scripted_classes(trace, attachments);
  attach_loaded_classes(trace, attachments);
  if (trace.needs().has(Capability::object_layout)) {
    attachments.push_back({"measures", "", false});
  }
  return attachments;
}

}  // namespace jmemcheck::jvm
