#include "model/oracle/state/direct_area.hpp"

#include <set>

namespace jmemcheck::model {
namespace {

// The buffer, what releases it, and a link of the chain or the owner behind a view.
constexpr std::int64_t most_object_bytes = 384;
// A VM that was given no limit may have one of its own, such as the 64 MiB of OpenJDK's class library.
constexpr std::int64_t most_own_limit_bytes = 256 * mib;

}  // namespace

DirectArea::DirectArea(const State& state) : state_(state) {}

Footprint DirectArea::heap_footprint() const { return chain.on_heap + buffers_.heap_footprint(state_); }

ObjectId DirectArea::add_buffer(State& state, std::int64_t capacity) {
  contents_.push_back({Cells(capacity, state_.cell(0, Origin::initial), std::pmr::get_default_resource())});
  return add_view(state, {&contents_.back(), 0, capacity}, 0, capacity);
}

ObjectId DirectArea::add_view(State& state, const Buffer& whole, std::int64_t start, std::int64_t count) {
  return buffers_.create(state, {whole.contents, whole.offset + start, count},
                         on_heap(whole.contents->bytes.length()).most_bytes);
}

Footprint DirectArea::on_heap(std::int64_t capacity) const {
  const Footprint array = state_.footprint(Type::array_of(Kind::byte), has_exact_limit() ? 0 : capacity);
  return {0, most_object_bytes + array.most_bytes};
}

bool DirectArea::has_exact_limit() const {
  return state_.traits.capabilities.has({Capability::direct_limit, Capability::hotspot_conventions});
}

std::optional<std::int64_t> DirectArea::set_limit() const {
  const bool is_taken = state_.traits.capabilities.has(Capability::direct_limit);
  return is_taken ? state_.settings.get(Setting::max_direct_memory) : std::nullopt;
}

// The default is Runtime.maxMemory(), which may leave out a survivor space: up to a sixth of the heap.
std::int64_t DirectArea::assured_bytes() const {
  const std::int64_t heap_bytes = state_.settings.max_heap_bytes();
  return has_exact_limit() ? set_limit().value_or(heap_bytes / 4 * 3) : set_limit().value_or(heap_bytes) / 3;
}

std::int64_t DirectArea::ceiling_bytes() const {
  return set_limit().value_or(std::max(state_.heap_ceiling_bytes(), has_exact_limit() ? 0 : most_own_limit_bytes));
}

std::int64_t DirectArea::bytes_behind(const ObjectSet& objects) const {
  std::set<const Contents*> counted;
  std::int64_t bytes = chain.bytes;
  buffers_.for_each_in(objects, [&](const Buffer& buffer, std::int64_t /*heap_bytes*/) {
    bytes += counted.insert(buffer.contents).second ? buffer.contents->bytes.length() : 0;
  });
  return bytes;
}

}  // namespace jmemcheck::model
