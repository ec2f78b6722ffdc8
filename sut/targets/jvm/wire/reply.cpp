#include "sut/targets/jvm/wire/reply.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace jmemcheck::jvm {
namespace {

constexpr auto longest_value = static_cast<std::uint8_t>(Tag::longest_value);
constexpr int first_record_tag = static_cast<int>(Tag::record);
constexpr int last_record_tag = first_record_tag + 2 * static_cast<int>(Outcome::other_throwable) + 1;
static_assert(last_record_tag <= UINT8_MAX);

std::size_t payload_bytes(std::uint8_t tag) {
  if (tag <= longest_value) {
    return tag;
  }
  return static_cast<Tag>(tag) == Tag::letter ? 2 : 0;
}

}  // namespace

void ReplyDecoder::feed(std::string_view bytes) {
  unread_ += bytes;
  std::size_t at = 0;
  while (at < unread_.size() && !reply_.garbled) {
    const auto tag = static_cast<std::uint8_t>(unread_[at]);
    const std::size_t size = payload_bytes(tag);
    if (at + size >= unread_.size()) {
      break;
    }
    Word payload = 0;
    for (std::size_t i = size; i > 0; --i) {
      payload = payload << 8 | static_cast<std::uint8_t>(unread_[at + i]);
    }
    at += 1 + size;
    take_item(tag, payload);
  }
  unread_.erase(0, reply_.garbled ? std::string::npos : at);
}

void ReplyDecoder::take_item(std::uint8_t tag, Word payload) {
  const bool in_case = reply_.version && reply_.finished_cases < cases_;
  if (tag <= longest_value) {
    values_.push_back(payload);
  } else if (tag >= first_record_tag && tag <= last_record_tag && in_case) {
    close_record(tag - first_record_tag);
  } else if (Tag{tag} == Tag::letter) {
    add_letter(payload);
  } else if (Tag{tag} == Tag::started && !reply_.version) {
    reply_.version = std::exchange(text_, {});
  } else if (Tag{tag} == Tag::case_end && in_case) {
    receive_(reply_.finished_cases++, reply_.observations);
    reply_.observations.clear();
    reply_.records = 0;
  } else if (Tag{tag} == Tag::end && reply_.finished_cases == cases_ && values_.size() == 1) {
    reply_.used_heap_bytes = static_cast<std::int64_t>(values_.front());
  } else if (Tag{tag} == Tag::gave_up) {
    reply_.gave_up = true;
  } else if (Tag{tag} != Tag::beat) {
    reply_.garbled = true;
  }
}

// As UTF-8, with each half of a surrogate pair on its own.
void ReplyDecoder::add_letter(Word unit) {
  const int continuations = (unit >= 0x80 ? 1 : 0) + (unit >= 0x800 ? 1 : 0);
  if (text_.size() + 1 + continuations > RecordHeader::max_text_bytes) {
    return;
  }
  constexpr std::array<Word, 3> leads{0, 0xc0, 0xe0};
  text_ += static_cast<char>(leads[continuations] | unit >> 6 * continuations);
  for (int i = continuations - 1; i >= 0; --i) {
    text_ += static_cast<char>(0x80 | (unit >> 6 * i & 0x3f));
  }
}

void ReplyDecoder::close_record(int code) {
  const RecordHeader header{static_cast<Outcome>(code / 2), code % 2 != 0, static_cast<std::uint16_t>(text_.size()),
                            static_cast<std::uint32_t>(values_.size())};
  std::vector<Word>& stream = reply_.observations;
  const std::size_t start = stream.size();
  stream.resize(start + header.record_words());
  stream[start] = header.encode();
  Word* text_start = std::ranges::copy(values_, stream.data() + start + 1).out;
  std::ranges::copy(text_, reinterpret_cast<char*>(text_start));
  values_.clear();
  text_.clear();
  ++reply_.records;
}

}  // namespace jmemcheck::jvm
