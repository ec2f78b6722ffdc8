#include "sut/targets/jvm/wire/request.hpp"

#include <algorithm>

#include "model/contract/operations/control.hpp"

namespace jmemcheck::jvm {
namespace {

void put_number(std::string& bytes, std::int64_t number) {
  auto bits = static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
  for (; bits >= 0x80; bits >>= 7) {
    bytes += static_cast<char>(bits | 0x80);
  }
  bytes += static_cast<char>(bits);
}

// Cuts a trace into chunks, of which the probe holds one at a time, so that no trace takes much of the heap under test.
class Chunker {
 public:
  void add_block(std::span<const Operation> block) {
    for_each_outermost(block, [this](const Operation& operation) {
      const std::int64_t words = words_of(operation);
      if (words > usual_words && operation.is<op::Repeat>()) {
        for (std::int64_t round = 0; round < operation.as<op::Repeat>().times.value; ++round) {
          add_block(operation.body());
        }
        return;
      }
      if (open_words_ + words > usual_words) {
        close_chunk();
      }
      open_words_ += words;
      encode(operation);
      for (const Operation& inner : operation.body()) {
        encode(inner);
      }
    });
  }

  void close_chunk() {
    if (open_words_ > 0) {
      put_number(chunks_, open_words_);
      chunks_ += open_;
      longest_words_ = std::max(longest_words_, open_words_);
      open_.clear();
      open_words_ = 0;
    }
  }

  const std::string& chunks() const { return chunks_; }
  std::int64_t longest_words() const { return longest_words_; }

 private:
  // Only the body of an operation other than `repeat` makes a chunk longer.
  static constexpr std::int64_t usual_words = 4096;

  std::int64_t words_of(const Operation& operation) const {
    std::int64_t words = 1 + std::ssize(table_[operation.code].operands);
    for (const Operation& inner : operation.body()) {
      words += 1 + std::ssize(table_[inner.code].operands);
    }
    return words;
  }

  void encode(const Operation& operation) {
    put_number(open_, words_of(operation) << 16 | operation.code);
    for (std::size_t i = 0; i < table_[operation.code].operands.size(); ++i) {
      put_number(open_, operation.operands[i]);
    }
  }

  const std::vector<OperationInfo>& table_ = operation_table();
  std::string chunks_;
  std::string open_;
  std::int64_t open_words_ = 0;
  std::int64_t longest_words_ = usual_words;
};

}  // namespace

void Request::add_case(const Trace& trace, ExactRange exact, std::span<const Attachment> further) {
  Chunker chunker;
  chunker.add_block(trace.operations);
  chunker.close_chunk();
  std::vector<Attachment> attachments = attachments_of(trace);
  attachments.insert(attachments.end(), further.begin(), further.end());

  put_number(bytes_, 1);
  put_number(bytes_, exact.from);
  put_number(bytes_, exact.to);
  put_number(bytes_, chunker.longest_words());
  put_number(bytes_, std::ssize(attachments));
  for (const Attachment& attachment : attachments) {
    put_number(bytes_, std::ssize(attachment.name));
    for (const char letter : attachment.name) {
      put_number(bytes_, letter);
    }
    put_number(bytes_, std::ssize(attachment.bytes));
    bytes_ += attachment.bytes;
    put_number(bytes_, attachment.is_class ? 1 : 0);
  }
  bytes_ += chunker.chunks();
  put_number(bytes_, 0);
}

std::string Request::finish() && {
  put_number(bytes_, 0);
  return std::move(bytes_);
}

}  // namespace jmemcheck::jvm
