#include "jmem/lifecycle/initialization.hpp"

#include <algorithm>
#include <unordered_set>

#include "jmem/classes/runtime_pool.hpp"
#include "jmem/classes/statics.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/stack/host_stack.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {
namespace {

InitState state_of(const Class& type) { return type.init().state.load(std::memory_order_acquire); }

bool descends_from(const Class& type, std::string_view name) {
  for (const Class* ancestor = &type; ancestor != nullptr; ancestor = ancestor->superclass()) {
    if (ancestor->name() == name) return true;
  }
  return false;
}

// One request for one class. The numbers are the steps of JVMS 5.5.
class Initialization {
 public:
  Initialization(Thread& thread, const Class& type)
      : thread_(thread),
        type_(type),
        config_(thread.runtime().config()),
        lock_(thread.runtime().parts().initialization) {}

  Thrown request() {
    for (;;) {
      switch (try_to_claim()) {
        case Claim::kMine:
          return carry_out();
        case Claim::kNeedless:  // 3 and 4
          return {};
        case Claim::kHopeless:  // 5
          return Error::kNoClassDefFound;
        case Claim::kTaken:  // 2
          wait_until_settled();
          if (JMEM_PLANTED(config_, kWaiterMissesFailure)) return {};
      }
    }
  }

 private:
  enum class Claim : std::uint8_t { kMine, kNeedless, kHopeless, kTaken };

  Claim try_to_claim() {
    const std::lock_guard guard(lock_.mutex);
    InitSlot& slot = type_.init();
    const InitState state = state_of(type_);
    if (state == InitState::kInitialized) return Claim::kNeedless;
    if (state == InitState::kErroneous && !JMEM_PLANTED(config_, kFailureRetried)) return Claim::kHopeless;
    if (state == InitState::kBeingInitialized) {
      const bool is_recursive = slot.initializing_thread == &thread_ || JMEM_PLANTED(config_, kNoWaiting);
      return is_recursive ? Claim::kNeedless : Claim::kTaken;
    }
    slot.initializing_thread = &thread_;  // 6
    slot.state.store(InitState::kBeingInitialized, std::memory_order_relaxed);
    return Claim::kMine;
  }

  // The lock is released before the safe region is left, which may take as long as a collection.
  void wait_until_settled() {
    const SafeRegion safe(thread_);
    std::unique_lock guard(lock_.mutex);
    lock_.some_class_settled.wait(guard, [&] { return state_of(type_) != InitState::kBeingInitialized; });
  }

  Thrown carry_out() {
    const bool constants_are_late = JMEM_PLANTED(config_, kLateConstants);
    Thrown thrown = constants_are_late ? Error::kNone : set_constants();
    if (!thrown) thrown = initialize_supertypes();
    if (!thrown && constants_are_late) thrown = set_constants();
    if (!thrown) thrown = run_initializer();
    {
      const std::lock_guard guard(lock_.mutex);  // 7, 10 and 12
      type_.init().initializing_thread = nullptr;
      type_.init().state.store(thrown ? InitState::kErroneous : InitState::kInitialized, std::memory_order_release);
    }
    if (!(JMEM_PLANTED(config_, kWaiterNotWoken) && thrown)) lock_.some_class_settled.notify_all();
    return thrown;
  }

  Error set_constants() {
    const RuntimePool pool(type_);
    for (const StaticField& field : type_.statics()) {
      if (field.constant_index == 0) continue;
      if (field.kind != Kind::kReference) {
        set_static_bits(field, pool.number_bits(field.constant_index));
        continue;
      }
      const Result<Ref> text = pool.resolve_string(thread_, field.constant_index);
      if (!text.ok()) return text.error();
      set_static<Ref>(field, text.value());
    }
    return Error::kNone;
  }

  Thrown initialize_supertypes() {  // 7
    if (type_.is_interface()) return {};
    if (JMEM_PLANTED(config_, kInterfacesFirst)) {
      if (const Thrown thrown = initialize_interfaces()) return thrown;
    }
    const Thrown thrown = initialize(thread_, *type_.superclass());
    return thrown ? thrown : initialize_interfaces();
  }

  bool precedes_implementers(const Class* interface) const {
    return interface->flags().declares_default_methods || JMEM_PLANTED(config_, kEveryInterface);
  }

  Thrown initialize_interfaces() {
    const auto is_due = [&](const Class* interface) {
      return precedes_implementers(interface) && !is_initialized(*interface);
    };
    if (std::ranges::none_of(type_.all_interfaces(), is_due)) return {};
    // A lattice of interfaces has exponentially many paths.
    std::unordered_set<const Class*> visited;
    return initialize_interfaces_of(type_, visited);
  }

  Thrown initialize_interfaces_of(const Class& subtype, std::unordered_set<const Class*>& visited) {
    if (!host_stack_has_room()) return Error::kStackOverflow;
    for (const Class* interface : subtype.interfaces()) {
      if (!visited.insert(interface).second) continue;
      if (JMEM_PLANTED(config_, kHiddenInterface) && !precedes_implementers(interface)) continue;
      Thrown thrown = initialize_interfaces_of(*interface, visited);
      if (!thrown && precedes_implementers(interface)) thrown = initialize(thread_, *interface);
      if (thrown) return thrown;
    }
    return {};
  }

  Thrown run_initializer() {  // 9 and 11
    const ClassBehavior* behavior = type_.behavior();
    if (behavior == nullptr || !behavior->static_initializer) return {};
    const Thrown thrown = behavior->static_initializer(thread_, type_);
    return !thrown || is_error(thrown) ? thrown : thrown.wrapped_in(Error::kExceptionInInitializer);
  }

  bool is_error(const Thrown& thrown) const {
    if (thrown.error != Error::kThrown) {
      if (JMEM_PLANTED(config_, kWrappedTwice) && thrown.error == Error::kExceptionInInitializer) return false;
      return describe(thrown.error).throwable.ends_with("Error");
    }
    const Class& type = thread_.class_of(thrown.object);
    if (JMEM_PLANTED(config_, kUnwrappedThrowable)) return !descends_from(type, "java.lang.Exception");
    return descends_from(type, "java.lang.Error");
  }

  Thread& thread_;
  const Class& type_;
  [[maybe_unused]] const Config& config_;
  InitializationLock& lock_;
};

}  // namespace

Error link(Thread& thread, const Class& type) {
  if (state_of(type) != InitState::kLoaded) return Error::kNone;
  if (!host_stack_has_room()) return Error::kStackOverflow;
  const LoaderPin pin(type.loader());
  Error error = link(thread, *type.superclass());
  for (const Class* interface : type.interfaces()) {
    if (error == Error::kNone) error = link(thread, *interface);
  }
  const ClassBehavior* behavior = type.behavior();
  if (error == Error::kNone && behavior != nullptr && behavior->verifier) error = behavior->verifier(thread, type);
  if (error == Error::kNone) {
    // Another thread may have got further meanwhile.
    InitState loaded = InitState::kLoaded;
    type.init().state.compare_exchange_strong(loaded, InitState::kLinked);
  }
  return error;
}

Thrown initialize_slow(Thread& thread, const Class& type) {
  if (!host_stack_has_room()) return Error::kStackOverflow;
  const LoaderPin pin(type.loader());
  if (const Error error = link(thread, type); error != Error::kNone) return error;
  return Initialization(thread, type).request();
}

void verify_initialization(Thread& thread) {
  const std::vector<const Class*> classes = thread.runtime().classes().loaded_classes();
  const std::lock_guard guard(thread.runtime().parts().initialization.mutex);
  for (const Class* type : classes) {
    const InitState state = state_of(*type);
    JMEM_CHECK((state == InitState::kBeingInitialized) == (type->init().initializing_thread != nullptr),
               "{} is in state {}, which does not agree with its thread", type->name(), static_cast<int>(state));
    if (state == InitState::kLoaded || type->superclass() == nullptr) continue;
    const InitState above = state_of(*type->superclass());
    // A superclass may still be under way, or have failed since: its own initialiser can use a subclass.
    const InitState least =
        state == InitState::kInitialized && !type->is_interface() ? InitState::kBeingInitialized : InitState::kLinked;
    JMEM_CHECK(above >= least, "{} is in state {}, but its superclass only in {}", type->name(),
               static_cast<int>(state), static_cast<int>(above));
    for (const Class* interface : type->interfaces()) {
      JMEM_CHECK(state_of(*interface) != InitState::kLoaded, "{} is linked before {}", type->name(), interface->name());
    }
  }
}

}  // namespace jmem
