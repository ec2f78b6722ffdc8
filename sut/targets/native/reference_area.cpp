#include "sut/targets/native/reference_area.hpp"

namespace jmemcheck::native {
namespace {

using enum jmem::Kind;

const jmem::Class& define(jmem::Runtime& runtime, std::string_view name, const jmem::Class* superclass,
                          std::vector<jmem::Kind> fields, bool has_finalizer = false) {
  return *runtime.classes()
              .define({.name = name, .superclass = superclass, .fields = fields, .has_finalizer = has_finalizer})
              .value();
}

}  // namespace

ReferenceArea::ReferenceArea(NativeMachine& machine)
    : references(jmem::References::install(machine.memory.runtime()).value()),
      finalizers(machine.memory.runtime()),
      roots(machine.memory.runtime(), root_count),
      entry_class(define(machine.memory.runtime(), "CacheEntry",
                         &references->reference_class(jmem::ReferenceKind::kSoft), {kReference, kInt, kByte})),
      machine_(machine),
      finalisable_class_(define(machine.memory.runtime(), "Finalisable", nullptr,
                                {kInt, kBoolean, kBoolean, kReference, kReference, kReference}, true)) {
  using enum jmem::ReferenceKind;
  std::ranges::transform(std::array{kSoft, kWeak, kPhantom}, reference_classes_.begin(), [&](jmem::ReferenceKind kind) {
    return &define(machine.memory.runtime(), "NumberedReference", &references->reference_class(kind), {kInt, kInt});
  });
  for (int root = 1; root < root_count; ++root) {
    roots[root] = root == cache_root ? Ref{} : thread().new_instance(references->queue_class()).value();
  }
}

bool ReferenceArea::is_reference(Ref object) const {
  return object != Ref{} && std::ranges::count(reference_classes_, &thread().class_of(object)) > 0;
}

jmem::Result<jmem::Ref> ReferenceArea::new_own_weak(Ref referent) const {
  return references->create(thread(), references->reference_class(jmem::ReferenceKind::kWeak), referent);
}

jmem::Result<jmem::Ref> ReferenceArea::new_finalisable(std::int32_t serial_number) {
  const auto array = machine_.memory.new_array(Type::array_of(Kind::integer), 1);
  if (!array.ok()) {
    return jmem::Error::kHeapSpace;
  }
  const jmem::Local own(thread(), array.object);
  thread().set_element<std::int32_t>(own, 0, ~serial_number);
  const jmem::Result<Ref> object = thread().new_instance(finalisable_class_);
  if (object.ok()) {
    finalizers.add(thread(), object.value(), *this);
    set<std::int32_t>(object.value(), serial, serial_number);
    set<Ref>(object.value(), keepsake, own);
  }
  return object;
}

jmem::Error ReferenceArea::finalize(jmem::Thread& /*thread*/, const jmem::Local& object) {
  const auto number = get<std::int32_t>(object, serial);
  if (number == 0) {
    ++sentinels_finalised;
    return jmem::Error::kNone;
  }
  const Ref own = get<Ref>(object, keepsake);
  const bool is_intact = own != Ref{} && thread().get_element<std::int32_t>(own, 0) == ~number;
  Word held = 0;
  if (const Ref found = get<Ref>(object, payload); found != Ref{}) {
    const ReferenceView view = machine_.view(found);
    held = ReferenceView{view.type, view.length}.encode();
  }
  news_.insert(news_.end(), {static_cast<Word>(number), Word{is_intact}, held});
  if (get<std::uint8_t>(object, resurrects) != 0) {
    set<Ref>(object, next_resurrected, std::exchange(roots[resurrected_root], object));
  }
  return get<std::uint8_t>(object, throws) != 0 ? jmem::Error::kNullPointer : jmem::Error::kNone;
}

void ReferenceArea::observe_news() {
  for (const Word word : news_) {
    machine_.out.value(word);
  }
  news_.clear();
  machine_.out.value(0);
  // The runtime's references have no methods that a subclass could override, so there are no stray calls to count.
  machine_.out.value(0);
}

}  // namespace jmemcheck::native
