#include "jmem/gc/verifier.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "jmem/gc/live_map.hpp"

namespace jmem {
namespace {

// Which words of a space start an object.
class ObjectStarts {
 public:
  ObjectStarts(const Heap& heap, const ClassTable& classes, const Space& space)
      : used_(space.used()), starts_(used_.size_words()) {
    const ObjectMemory memory = heap.objects();
    heap.for_each_object(space, [&](Ref object) {
      const Header header = memory.header(object);
      JMEM_CHECK(!header.mark.is_forwarded(), "object {} is still forwarded", word_index(object));
      JMEM_CHECK(classes.contains(header.class_id), "object {} has the class word {:#x}", word_index(object),
                 static_cast<std::uint32_t>(header.class_id));
      JMEM_CHECK(memory.size_words(object) <= used_.end - word_index(object),
                 "object {} of {} words passes the top of its space at {}", word_index(object),
                 memory.size_words(object), used_.end);
      starts_[word_index(object) - used_.start] = true;
    });
  }

  bool contains(Ref object) const { return used_.contains(object) && starts_[word_index(object) - used_.start]; }
  std::size_t count() const { return std::count(starts_.begin(), starts_.end(), true); }

 private:
  WordRange used_;
  std::vector<bool> starts_;
};

}  // namespace

void verify_after_collection(Heap& heap, const ClassTable& classes, RootSet& roots) {
  heap.verify();
  classes.verify();
  roots.verify();
  JMEM_CHECK(heap.eden().used().empty(), "eden holds {} words after a collection", heap.eden().used_words());

  const ObjectMemory memory = heap.objects();
  const ObjectStarts old(heap, classes, heap.old());
  const ObjectStarts survivor(heap, classes, heap.survivor());
  const ObjectStarts large(heap, classes, heap.large());
  const auto is_valid = [&](Ref reference) {
    const Ref target = memory.locate(reference);
    const bool is_object = old.contains(target) || survivor.contains(target) || large.contains(target);
    return reference == kNull || (is_object && memory.is_handle(reference) == heap.uses_handles());
  };

  const std::size_t objects = old.count() + survivor.count() + large.count();
  JMEM_CHECK(!heap.uses_handles() || heap.handles().size() == objects, "{} objects have {} handles", objects,
             heap.handles().size());

  const auto check_root = [&](Ref root) {
    JMEM_CHECK(is_valid(root), "a root refers to word {}, where no object starts", word_index(root));
  };
  roots.visit_strong(SlotFunction(CollectionKind::kFull, heap, check_root));
  roots.visit_weak(SlotFunction(CollectionKind::kFull, heap, check_root));

  std::vector<Ref*> remembered(roots.remembered().slots().begin(), roots.remembered().slots().end());
  std::sort(remembered.begin(), remembered.end());

  const LiveMap live(heap);
  for (const Space* space : {&heap.large(), &heap.old(), &heap.survivor()}) {
    JMEM_CHECK(live.next_marked(space->used()) == space->used().end, "word {} is still marked",
               live.next_marked(space->used()));
    heap.for_each_object(*space, [&](Ref object) {
      const Layout& layout = memory.layout(object);
      memory.for_each_slot(object, layout, [&](Ref& slot) {
        JMEM_CHECK(is_valid(slot), "object {} of class {} refers to word {}, where no object starts",
                   word_index(object), layout.owner->name(), word_index(slot));
        const bool old_to_young = object < heap.young_start() && memory.locate(slot) >= heap.young_start();
        JMEM_CHECK(!old_to_young || std::binary_search(remembered.begin(), remembered.end(), &slot),
                   "the reference from old object {} to young object {} is not remembered", word_index(object),
                   word_index(slot));
      });
    });
  }
}

}  // namespace jmem
