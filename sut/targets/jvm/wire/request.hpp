// The file that tells the probe what to execute. probe/Request.java reads it as a stream.
//
//   request     case... 0
//   case        1  exact.from  exact.to  longest chunk  attachment count  attachment...  chunk... 0
//   attachment  name length  letter...  byte count  raw bytes  is_class
//   chunk       word count  word...      whole outermost operations, laid out as probe/Executor.java shows
//
// Every number is zigzag-encoded in groups of seven bits, lowest first.
#pragma once

#include <cstdint>
#include <string>

#include "model/contract/trace.hpp"
#include "sut/targets/jvm/classes/attachments.hpp"

namespace jmemcheck::jvm {

// Records are buffered, so a dying VM loses the latest. But while the number of a case's records lies in this range,
// each is written at once: a reply that stops in it stops at the very operation in flight.
struct ExactRange {
  bool contains(std::int64_t records) const { return from <= records && records < to; }

  std::int64_t from = 0;
  std::int64_t to = 0;
};

class Request {
 public:
  // `further` goes along with what is generated for the trace.
  void add_case(const Trace& trace, ExactRange exact = {}, std::span<const Attachment> further = {});

  // Ends the request and gives its bytes.
  std::string finish() &&;

 private:
  std::string bytes_;
};

}  // namespace jmemcheck::jvm
