// Writes observation records to memory that another process reads, also after this one has died.
//
// Invariant: `published` counts the words of whole records only.
#pragma once

#include <atomic>
#include <cstring>
#include <span>

#include "model/contract/observation.hpp"

namespace jmemcheck::in_process {

struct WriterProgress {
  std::atomic<std::uint64_t> published = 0;
  std::atomic<std::uint64_t> heartbeats = 0;
};

// There is no room for more observations.
struct LogFull {};

class ObservationWriter {
 public:
  ObservationWriter(std::span<Word> log, WriterProgress& progress)
      : log_(log), progress_(progress), record_(progress.published), next_(record_ + 1) {}

  // Adds a value to the record under way. Throws LogFull.
  void value(Word word) {
    if (next_ >= log_.size()) [[unlikely]] {
      throw LogFull{};
    }
    log_[next_++] = word;
  }

  // Marks the record under way as one before which a collection ran.
  void collected() { collected_ = true; }

  void finish(Outcome outcome = Outcome::ok, std::string_view text = {}) {
    if (record_ >= log_.size()) [[unlikely]] {
      throw LogFull{};
    }
    text = text.substr(0, RecordHeader::max_text_bytes);
    const RecordHeader header{outcome, collected_, static_cast<std::uint16_t>(text.size()),
                              static_cast<std::uint32_t>(next_ - record_ - 1)};
    for (std::size_t start = 0; start < text.size(); start += sizeof(Word)) {
      Word word = 0;
      text.copy(reinterpret_cast<char*>(&word), sizeof word, start);
      value(word);
    }
    log_[record_] = header.encode();
    collected_ = false;
    record_ = next_++;
    progress_.published.store(record_, std::memory_order_release);
  }

  // Tells the watcher that a long operation is getting on.
  void heartbeat() {
    progress_.heartbeats.store(progress_.heartbeats.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

 private:
  std::span<Word> log_;
  WriterProgress& progress_;
  std::size_t record_;  // where the header of the record under way will go
  std::size_t next_;
  bool collected_ = false;
};

}  // namespace jmemcheck::in_process
