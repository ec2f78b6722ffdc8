#include "jmem/classes/runtime_pool.hpp"

#include <algorithm>
#include <bit>

#include "jmem/class_file/modified_utf8.hpp"
#include "jmem/classes/class_loading.hpp"
#include "jmem/classes/member_lookup.hpp"
#include "jmem/classes/statics.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/strings/strings.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {
namespace {

// The outcome of a resolution is one word, so that it is published at once. Its two lowest bits say what it is:
//
//   | address of a Class, StaticField or MethodInfo  00 |
//   | Error                           |              01 |
//   | offset of an instance field     | Kind    |    10 |
constexpr std::uint64_t kErrorBit = 1;
constexpr std::uint64_t kInstanceFieldBit = 2;

std::uint64_t encode(const void* address) { return std::bit_cast<std::uint64_t>(address); }
std::uint64_t encode(Error error) { return static_cast<std::uint64_t>(error) << 32 | kErrorBit; }
std::uint64_t encode(const ResolvedField& field) {
  if (field.static_field != nullptr) return encode(field.static_field);
  const auto [offset_bytes, kind] = field.instance_field;
  return std::uint64_t{offset_bytes} << 32 | static_cast<std::uint64_t>(kind) << 8 | kInstanceFieldBit;
}

template <typename T>
Result<std::uint64_t> encoded(const Result<T>& result) {
  if (!result.ok()) return result.error();
  return encode(result.value());
}

template <typename T>
Result<const T*> address_in(const Result<std::uint64_t>& outcome) {
  if (!outcome.ok()) return outcome.error();
  return std::bit_cast<const T*>(outcome.value());
}

bool is_linkage_error(Error error) {
  constexpr Error kLinkageErrors[] = {
      Error::kClassFormat,     Error::kUnsupportedClassVersion, Error::kDuplicateClass, Error::kClassCircularity,
      Error::kNoClassDefFound, Error::kIncompatibleClassChange, Error::kNoSuchField,    Error::kNoSuchMethod,
      Error::kTooManyFields,   Error::kArraySuperclass};
  return std::ranges::find(kLinkageErrors, error) != std::end(kLinkageErrors);
}

}  // namespace

const PoolEntry& RuntimePool::entry(std::size_t index, Tag expected) const {
  JMEM_CHECK(tag(index) == expected, "constant {} of {} has the tag {}, not {}", index, owner_.name(),
             static_cast<int>(tag(index)), static_cast<int>(expected));
  return owner_.pool_[index];
}

MemberName RuntimePool::member_name(const PoolEntry& reference) const {
  const PoolEntry& both = entry(reference.second, Tag::name_and_type);
  return {entry(both.first, Tag::utf8).utf8(), entry(both.second, Tag::utf8).utf8()};
}

std::uint64_t RuntimePool::number_bits(std::size_t index) const {
  JMEM_CHECK(tag(index) >= Tag::int_value && tag(index) <= Tag::double_value, "constant {} of {} is no number", index,
             owner_.name());
  return owner_.pool_[index].word.load(std::memory_order_relaxed);
}

template <typename Find>
Result<std::uint64_t> RuntimePool::resolve([[maybe_unused]] Thread& thread, const PoolEntry& reference,
                                           Find find) const {
  std::uint64_t outcome = reference.word.load(std::memory_order_acquire);
  if (outcome == 0) [[unlikely]] {
    const LoaderPin pin(owner_.loader());
    const Result<std::uint64_t> found = find();
    if (!found.ok() && !is_linkage_error(found.error())) return found;
    if (JMEM_PLANTED(thread.runtime().config(), kResolvedAgain) && found.ok()) return found;
    if (JMEM_PLANTED(thread.runtime().config(), kErrorForgotten) && !found.ok()) return found;
    const std::uint64_t mine = found.ok() ? found.value() : encode(found.error());
    if (reference.word.compare_exchange_strong(outcome, mine)) outcome = mine;
  }
  if ((outcome & kErrorBit) != 0) return static_cast<Error>(outcome >> 32);
  return outcome;
}

Result<Ref> RuntimePool::resolve_string(Thread& thread, std::size_t index) const {
  const PoolEntry& constant = entry(index, Tag::string);
  const std::atomic_ref slot(owner_.references_[1 + constant.size_or_slot]);
  if (const Ref known = slot.load(std::memory_order_acquire); known != kNull) return known;
  const LoaderPin pin(owner_.loader());
  const Result<Ref> made = new_string(thread, to_utf16(entry(constant.first, Tag::utf8).utf8()));
  if (!made.ok()) return made;
  // Threads that race here store the same string.
  const Ref string =
      JMEM_PLANTED(thread.runtime().config(), kLiteralNotInterned) ? made.value() : intern(thread, made.value());
  owner_.note_store();
  slot.store(string, std::memory_order_release);
  return string;
}

Result<const Class*> RuntimePool::resolve_class(Thread& thread, std::size_t index) const {
  const PoolEntry& reference = entry(index, Tag::class_ref);
  return address_in<Class>(resolve(thread, reference, [&]() -> Result<std::uint64_t> {
    const std::string name = binary_name(entry(reference.first, Tag::utf8).utf8());
    if (name == owner_.name()) return encode(&owner_);
    return encoded(load_class(thread, owner_.loader(), name));
  }));
}

Result<ResolvedField> RuntimePool::resolve_field(Thread& thread, std::size_t index) const {
  const PoolEntry& reference = entry(index, Tag::field_ref);
  const Result<std::uint64_t> outcome = resolve(thread, reference, [&]() -> Result<std::uint64_t> {
    const Result<const Class*> holder = resolve_class(thread, reference.first);
    if (!holder.ok()) return holder.error();
    return encoded(find_field(*holder.value(), member_name(reference)));
  });
  if (!outcome.ok()) return outcome.error();
  const std::uint64_t word = outcome.value();
  if ((word & kInstanceFieldBit) == 0) return ResolvedField{std::bit_cast<const StaticField*>(word)};
  return ResolvedField{nullptr, {static_cast<std::uint32_t>(word >> 32), static_cast<Kind>(word >> 8 & 0xff)}};
}

Result<const MethodInfo*> RuntimePool::resolve_method(Thread& thread, std::size_t index) const {
  const bool names_interface = tag(index) == Tag::interface_method_ref;
  const PoolEntry& reference = entry(index, names_interface ? Tag::interface_method_ref : Tag::method_ref);
  return address_in<MethodInfo>(resolve(thread, reference, [&]() -> Result<std::uint64_t> {
    const Result<const Class*> holder = resolve_class(thread, reference.first);
    if (!holder.ok()) return holder.error();
    if (holder.value()->is_interface() != names_interface) return Error::kIncompatibleClassChange;
    return encoded(find_method(*holder.value(), member_name(reference)));
  }));
}

}  // namespace jmem
