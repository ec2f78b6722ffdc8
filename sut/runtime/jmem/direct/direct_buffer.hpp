// Direct ByteBuffers: small heap objects whose contents lie outside the heap and never move.
//
//   view --attachment--> owner - - address - -> | contents |
//      `- - - - - - - - - address - - - - - - - - - -^
//
// The contents are released when a collection finds the owner dead, and every view keeps its owner alive.
// Threading: any attached thread. As in Java, threads that share a buffer must synchronise by themselves.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "jmem/direct/direct_usage.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {

// ByteBuffer.allocateDirect, or kIllegalArgument, kDirectMemory or kHeapSpace. May collect.
Result<Ref> allocate_direct(Thread& thread, std::int32_t capacity);

// ByteBuffer.slice(index, length): a big-endian view that shares those bytes, or kBufferIndex if they are not all below
// the limit. May collect.
Result<Ref> slice(Thread& thread, Ref buffer, std::int32_t index, std::int32_t length);

// False for null.
bool is_direct_buffer(const Thread& thread, Ref object);

DirectUsage direct_usage(Thread& thread);
// What HotSpot says from release 17 when it refuses that capacity. describe(kDirectMemory) has the earlier message.
std::string direct_memory_message(Thread& thread, std::int32_t capacity);

// Reads and writes a buffer. It is valid for as long as the Ref is, and nothing here collects.
class DirectBuffer {
 public:
  enum FieldIndex : std::uint8_t { kAddress, kCapacity, kPosition, kLimit, kIsLittleEndian, kAttachment };
  using Type = FixedClass<Kind::kLong, Kind::kInt, Kind::kInt, Kind::kInt, Kind::kBoolean, Kind::kReference>;

  DirectBuffer(ObjectAccess& objects, Ref buffer) : objects_(objects), buffer_(buffer) {}

  std::int32_t capacity() const { return field<std::int32_t>(kCapacity); }
  std::int32_t position() const { return field<std::int32_t>(kPosition); }
  std::int32_t limit() const { return field<std::int32_t>(kLimit); }
  // kIllegalArgument unless 0 <= position <= limit <= capacity.
  Error set_window(std::int32_t position, std::int32_t limit);
  // Position 0, and the limit at the capacity.
  void clear() { set_contents(bytes().data(), capacity()); }

  std::endian order() const { return field<bool>(kIsLittleEndian) ? std::endian::little : std::endian::big; }
  void set_order(std::endian order) { set_field<bool>(kIsLittleEndian, order == std::endian::little); }

  // All the contents. Unlike this object, the span stays valid for as long as the buffer is reachable.
  std::span<std::byte> bytes() const { return {field<std::byte*>(kAddress), static_cast<std::size_t>(capacity())}; }
  // Those from the position to the limit.
  std::span<std::byte> remaining() const { return bytes().subspan(position(), limit() - position()); }

  // getInt(index), putInt(index, value) and their like: in the buffer's order, or kBufferIndex.
  template <typename T>
  Result<T> get(std::int32_t index) const {
    if (!has(index, sizeof(T))) return Error::kBufferIndex;
    Raw<T> raw;
    std::memcpy(raw.data(), bytes().data() + index, sizeof(T));
    return std::bit_cast<T>(in_order(raw));
  }
  template <typename T>
  Error put(std::int32_t index, std::type_identity_t<T> value) {
    if (!has(index, sizeof(T))) return Error::kBufferIndex;
    std::memcpy(bytes().data() + index, in_order(std::bit_cast<Raw<T>>(value)).data(), sizeof(T));
    return Error::kNone;
  }

 private:
  friend Result<Ref> allocate_direct(Thread& thread, std::int32_t capacity);
  friend Result<Ref> slice(Thread& thread, Ref buffer, std::int32_t index, std::int32_t length);

  template <typename T>
  using Raw = std::array<std::byte, sizeof(T)>;

  template <std::size_t Size>
  std::array<std::byte, Size> in_order(std::array<std::byte, Size> raw) const {
    if (order() != std::endian::native) std::ranges::reverse(raw);
    return raw;
  }
  bool has(std::int64_t index, std::int64_t count) const {
    return index >= 0 && count >= 0 && index + count <= limit();
  }
  void set_contents(std::byte* address, std::int32_t capacity);

  template <typename T>
  T field(FieldIndex index) const {
    return objects_.get<T>(buffer_, Type::field(index));
  }
  template <typename T>
  void set_field(FieldIndex index, T value) {
    objects_.set<T>(buffer_, Type::field(index), value);
  }

  ObjectAccess& objects_;
  Ref buffer_;
};

}  // namespace jmem
