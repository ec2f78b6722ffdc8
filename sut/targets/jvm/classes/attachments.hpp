// What is generated for a case and sent along with it. In the probe it arrives as the class Attachments.
#pragma once

#include <string>
#include <vector>

#include "model/contract/trace.hpp"

namespace jmemcheck::jvm {

struct Attachment {
  // ASCII. For a class, its binary name.
  std::string name;
  std::string bytes;
  // A class is defined, in the case's own loader, before the first operation; so it must follow its superclass.
  // Anything else stays in the Java heap as bytes, for operations to use.
  bool is_class = true;
};

std::vector<Attachment> attachments_of(const Trace& trace);

}  // namespace jmemcheck::jvm
