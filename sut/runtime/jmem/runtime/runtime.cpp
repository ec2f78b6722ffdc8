#include "jmem/runtime/runtime.hpp"

#include "jmem/runtime/runtime_parts.hpp"

namespace jmem {

Result<std::unique_ptr<Runtime>, std::string> Runtime::create(const Config& config) {
  const auto resolved = config.resolved();
  if (!resolved.ok()) return resolved.error();
  const AddressMap map(resolved.value(), ClassTable::kMaxClasses + 1);
  auto reservation = VirtualMemory::reserve(map.total_bytes, config.reservation_pool);
  if (!reservation.ok()) return reservation.error();
  auto parts = std::make_unique<RuntimeParts>(resolved.value(), map, std::move(reservation).value());
  return std::unique_ptr<Runtime>(new Runtime(std::move(parts)));
}

Runtime::Runtime(std::unique_ptr<RuntimeParts> parts) : parts_(std::move(parts)) {}

Runtime::~Runtime() {
  JMEM_CHECK(parts_->safepoint.threads().empty(), "a runtime was destroyed with {} threads attached",
             parts_->safepoint.threads().size());
}

const Config& Runtime::config() const { return parts_->config; }

ClassTable& Runtime::classes() { return parts_->classes; }

HeapUsage Runtime::heap_usage() const {
  const auto lock = parts_->safepoint.exclude_collections();
  return parts_->heap.usage();
}

CollectionCounts Runtime::collection_counts() const {
  const auto lock = parts_->safepoint.exclude_collections();
  return parts_->collector.counts();
}

void Runtime::add_participant(CollectionParticipant& participant) {
  const auto lock = parts_->safepoint.exclude_collections();
  parts_->roots.add(participant);
}

void Runtime::remove_participant(CollectionParticipant& participant) {
  const auto lock = parts_->safepoint.exclude_collections();
  parts_->roots.remove(participant);
}

}  // namespace jmem
