// The budget for class metadata, in either of its forms, and the arenas that draw on it.
//
//   metaspace              | class space, under its own limit | all other metadata |   under -XX:MaxMetaspaceSize
//   permanent generation   | all metadata                                          |   under -XX:MaxPermSize
//   code cache             | compiled code, beside either of them                  |   under -XX:ReservedCodeCacheSize
//
// Invariant: the chunks of all arenas add up to the committed bytes, which never pass a limit.
// Threading: under the class table's lock.
#pragma once

#include <cstddef>
#include <cstdint>

#include "jmem/runtime/config.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

enum class MetadataKind : std::uint8_t { kClass, kOther, kCode };

struct MetadataUsage {
  std::size_t committed_bytes = 0;    // the class space included
  std::size_t class_space_bytes = 0;  // 0 in a permanent generation
  std::size_t code_bytes = 0;         // not among the committed bytes
  std::size_t loaded_classes = 0;     // now; array classes count
  std::size_t unloaded_classes = 0;   // ever
  std::size_t loaders = 0;            // now, besides the bootstrap loader
};

class Metaspace {
 public:
  explicit Metaspace(const Config& resolved) : config_(resolved) {}

  // Commits as much of `wanted_bytes` as the limits allow. Fails, naming the limit, if that is under `needed_bytes`.
  Result<std::size_t> commit(MetadataKind kind, std::size_t needed_bytes, std::size_t wanted_bytes);
  void uncommit(MetadataKind kind, std::size_t size_bytes);

  std::size_t committed_bytes() const { return committed_bytes_; }
  std::size_t class_space_bytes() const { return class_space_bytes_; }
  std::size_t code_bytes() const { return code_bytes_; }

 private:
  bool is_in_class_space(MetadataKind kind) const {
    return kind == MetadataKind::kClass && config_.metadata_form == MetadataForm::kMetaspace;
  }

  const Config& config_;
  std::size_t committed_bytes_ = 0;
  std::size_t class_space_bytes_ = 0;
  std::size_t code_bytes_ = 0;
};

// One loader's metadata of one kind: bump allocation in chunks that grow with the arena and all go back with it.
class Arena {
 public:
  struct Chunk;
  struct Mark {
    Chunk* chunk = nullptr;
    std::size_t used_bytes = 0;  // of that chunk
  };

  static constexpr std::size_t kAlignmentBytes = 32;
  static constexpr std::size_t kChunkHeaderBytes = kAlignmentBytes;

  Arena(Metaspace& space, MetadataKind kind) : space_(space), kind_(kind) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { roll_back({}); }

  // Aligned and not zeroed. Fails only if the request and a chunk's header do not fit under a limit.
  Result<std::byte*> allocate(std::size_t size_bytes);

  Mark mark() const;
  // Gives back all that was allocated since the mark was taken.
  void roll_back(Mark mark);

  std::size_t committed_bytes() const { return committed_bytes_; }
  void verify() const;

 private:
  Metaspace& space_;
  const MetadataKind kind_;
  Chunk* newest_ = nullptr;
  std::size_t committed_bytes_ = 0;
};

}  // namespace jmem
