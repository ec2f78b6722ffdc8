#include "sut/targets/native/crew.hpp"

namespace jmemcheck::native {

Crew::~Crew() {
  for (const auto& member : members_) {
    member->join(leader_);
  }
}

NativeMemory::Created Crew::start(jmem::VmThread::Body body, std::int64_t stack_bytes) {
  auto started = jmem::VmThread::start(leader_.runtime(), std::move(body), static_cast<std::size_t>(stack_bytes));
  if (!started.ok()) {
    return NativeMemory::thrown(started.error());
  }
  members_.push_back(std::move(started).value());
  return {};
}

void Crew::join(const std::function<void()>& meanwhile) {
  for (const auto& member : members_) {
    while (!member->join_for(leader_, std::chrono::milliseconds(50))) {
      meanwhile();
    }
    if (member->uncaught()) {
      std::rethrow_exception(member->uncaught());
    }
  }
}

}  // namespace jmemcheck::native
