#include "jmem/metaspace/metaspace.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

namespace jmem {
namespace {

constexpr std::size_t kSmallestChunkBytes = kKiB;
constexpr std::size_t kLargestGrowthBytes = 64 * kKiB;
constexpr std::align_val_t kChunkAlignment{Arena::kAlignmentBytes};
constexpr int kPoison = 0xDB;

// Close to a limit, one arena's reserve would be another's shortage.
std::size_t share_of(std::size_t room_bytes, std::size_t needed_bytes, std::size_t wanted_bytes) {
  return wanted_bytes <= room_bytes / 8 ? wanted_bytes : needed_bytes;
}

}  // namespace

Result<std::size_t> Metaspace::commit(MetadataKind kind, std::size_t needed_bytes, std::size_t wanted_bytes) {
  if (kind == MetadataKind::kCode) {
    const std::size_t free_bytes = config_.code_cache_bytes - code_bytes_;
    if (free_bytes < needed_bytes && !JMEM_PLANTED(config_, kCodeUnlimited)) return Error::kMetaspace;
    const std::size_t size_bytes = share_of(free_bytes, needed_bytes, wanted_bytes);
    code_bytes_ += size_bytes;
    return size_bytes;
  }
  const bool permanent = config_.metadata_form == MetadataForm::kPermanentGeneration;
  std::size_t limit_bytes = permanent ? config_.max_perm_bytes : config_.max_metaspace_bytes;
  if (limit_bytes == 0) limit_bytes = std::numeric_limits<std::size_t>::max();
  std::size_t room_bytes =
      limit_bytes - (JMEM_PLANTED(config_, kMetaspaceUnlimited) ? class_space_bytes_ : committed_bytes_);
  if (room_bytes < needed_bytes) return permanent ? Error::kPermGenSpace : Error::kMetaspace;
  if (is_in_class_space(kind)) {
    room_bytes = std::min(room_bytes, config_.class_space_bytes - class_space_bytes_);
    if (room_bytes < needed_bytes)
      return JMEM_PLANTED(config_, kClassSpaceMessage) ? Error::kMetaspace : Error::kClassSpace;
  }
  const std::size_t size_bytes = share_of(room_bytes, needed_bytes, wanted_bytes);
  committed_bytes_ += size_bytes;
  if (is_in_class_space(kind)) class_space_bytes_ += size_bytes;
  return size_bytes;
}

void Metaspace::uncommit(MetadataKind kind, std::size_t size_bytes) {
  (kind == MetadataKind::kCode ? code_bytes_ : committed_bytes_) -= size_bytes;
  if (is_in_class_space(kind)) class_space_bytes_ -= size_bytes;
}

struct alignas(Arena::kAlignmentBytes) Arena::Chunk {
  Chunk* older;
  std::size_t size_bytes;  // both count this header
  std::size_t used_bytes;

  std::byte* at(std::size_t offset_bytes) { return reinterpret_cast<std::byte*>(this) + offset_bytes; }
};
static_assert(sizeof(Arena::Chunk) == Arena::kChunkHeaderBytes);

Result<std::byte*> Arena::allocate(std::size_t size_bytes) {
  size_bytes = align_up(size_bytes, kAlignmentBytes);
  if (newest_ == nullptr || newest_->size_bytes - newest_->used_bytes < size_bytes) {
    const std::size_t needed_bytes = sizeof(Chunk) + size_bytes;
    const std::size_t growth_bytes = std::clamp(committed_bytes_, kSmallestChunkBytes, kLargestGrowthBytes);
    const Result<std::size_t> granted = space_.commit(kind_, needed_bytes, std::max(needed_bytes, growth_bytes));
    if (!granted.ok()) return granted.error();
    void* const memory = ::operator new(granted.value(), kChunkAlignment, std::nothrow);
    if (memory == nullptr) {
      space_.uncommit(kind_, granted.value());
      return Error::kMetaspace;
    }
    newest_ = new (memory) Chunk{newest_, granted.value(), sizeof(Chunk)};
    committed_bytes_ += granted.value();
  }
  newest_->used_bytes += size_bytes;
  return newest_->at(newest_->used_bytes - size_bytes);
}

Arena::Mark Arena::mark() const { return {newest_, newest_ != nullptr ? newest_->used_bytes : 0}; }

void Arena::roll_back(Mark mark) {
  while (newest_ != mark.chunk) {
    Chunk* const chunk = std::exchange(newest_, newest_->older);
    committed_bytes_ -= chunk->size_bytes;
    space_.uncommit(kind_, chunk->size_bytes);
    ::operator delete(chunk, kChunkAlignment);
  }
  if (newest_ == nullptr) return;
  if (kCheckedBuild) std::memset(newest_->at(mark.used_bytes), kPoison, newest_->used_bytes - mark.used_bytes);
  newest_->used_bytes = mark.used_bytes;
}

void Arena::verify() const {
  std::size_t listed_bytes = 0;
  for (const Chunk* chunk = newest_; chunk != nullptr; chunk = chunk->older) {
    JMEM_CHECK(chunk->used_bytes <= chunk->size_bytes, "a chunk of {} bytes has {} in use", chunk->size_bytes,
               chunk->used_bytes);
    listed_bytes += chunk->size_bytes;
  }
  JMEM_CHECK(listed_bytes == committed_bytes_, "an arena's chunks total {} bytes, its counter says {}", listed_bytes,
             committed_bytes_);
}

}  // namespace jmem
