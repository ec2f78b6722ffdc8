// The file in which the probe answers: a stream of items, each led by a tag byte. probe/Reply.java writes it.
//
//   reply   letter... started   (record... case_end)...   value end
//   record  (value | letter)... record tag
//
// A record is closed by its last byte, so the probe can stream one of any size. A beat may come between any two items.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/contract/observation.hpp"

namespace jmemcheck::jvm {

enum class Tag : std::uint8_t {
  // Tags up to this one are values: that many bytes follow, lowest first.
  longest_value = 8,
  letter,   // a UTF-16 unit of text follows, lowest byte first
  beat,     // a sign of life
  started,  // the text before it is the VM's name and version
  case_end,
  end,      // the value before it is the least heap seen in use, in bytes
  gave_up,  // the probe's own work threw, as between cases in a VM that has not recovered from exhaustion
  record,   // plus twice the outcome, plus 1 if a collection was noticed
};

// What a reply has said so far.
struct Reply {
  // Present once the probe has started.
  std::optional<std::string> version;
  std::size_t finished_cases = 0;
  // The whole records of the case after those, in the contract's format, and their number.
  std::vector<Word> observations;
  std::int64_t records = 0;
  // Present once the reply is whole.
  std::optional<std::int64_t> used_heap_bytes;
  bool gave_up = false;
  // It held something that the probe cannot have meant. Nothing after that is read.
  bool garbled = false;
};

class ReplyDecoder {
 public:
  using CaseReceiver = std::function<void(std::size_t index, std::span<const Word> observations)>;

  ReplyDecoder(std::size_t cases, CaseReceiver receive) : cases_(cases), receive_(std::move(receive)) {}

  // Takes the next bytes of the file, which may end anywhere, and passes on each case that they complete.
  void feed(std::string_view bytes);

  Reply& reply() { return reply_; }

 private:
  void take_item(std::uint8_t tag, Word payload);
  void add_letter(Word unit);
  void close_record(int code);

  std::size_t cases_;
  CaseReceiver receive_;
  Reply reply_;
  std::string unread_;
  std::vector<Word> values_;
  std::string text_;
};

}  // namespace jmemcheck::jvm
