#include "jmem/classes/loader_graph.hpp"

#include <algorithm>
#include <utility>

namespace jmem {
namespace {

// As HotSpot's -XX:MetaspaceSize: the metadata at which the first collection is started for its sake.
constexpr std::size_t kFirstUnloadingThresholdBytes = 21 * kMiB;

std::size_t index_of(const Class& type) { return static_cast<std::size_t>(type.prototype().class_id); }

}  // namespace

LoaderGraph::LoaderGraph(const Config& config, Layout* layouts, std::mutex& table_mutex)
    : config_(config),
      layouts_(layouts),
      table_mutex_(table_mutex),
      space_(config),
      bootstrap_(space_, stored_to_, nullptr, nullptr),
      unloading_threshold_bytes_(kFirstUnloadingThresholdBytes) {}

ClassLoader& LoaderGraph::add_loader(Ref object, ClassLoader& parent, std::shared_ptr<ClassSource> source) {
  ClassLoader& loader =
      *loaders_.emplace_back(std::make_unique<ClassLoader>(space_, stored_to_, &parent, std::move(source)));
  loader.object_ = object;
  young_loaders_.push_back(&loader);
  return loader;
}

void LoaderGraph::add_class(Class& type) {
  const bool is_new_id = free_ids_.empty();
  type.prototype_.class_id = is_new_id ? static_cast<ClassId>(highest_id_ + 1) : free_ids_.back();
  type.layout_.owner = &type;
  layouts_[index_of(type)] = type.layout_;
  type.older_in_loader_ = std::exchange(type.loader_->newest_class_, &type);
  if (is_new_id) {
    ++highest_id_;
  } else {
    free_ids_.pop_back();
  }
}

void LoaderGraph::add_dependency(ClassLoader& loader, ClassLoader& needed) {
  if (&needed != &loader && &needed != loader.parent_ && !needed.is_bootstrap()) loader.dependencies_.insert(&needed);
}

MetadataUsage LoaderGraph::usage() const {
  return {.committed_bytes = space_.committed_bytes(),
          .class_space_bytes = space_.class_space_bytes(),
          .code_bytes = space_.code_bytes(),
          .loaded_classes = highest_id_ - free_ids_.size(),
          .unloaded_classes = unloaded_classes_,
          .loaders = loaders_.size()};
}

// A loader without classes has no metaspace, and still is worth unloading.
std::size_t LoaderGraph::footprint_bytes() const {
  return space_.committed_bytes() + loaders_.size() * sizeof(ClassLoader);
}

bool LoaderGraph::is_unloading_due() const {
  return !loaders_.empty() && footprint_bytes() > unloading_threshold_bytes_;
}

std::vector<const Class*> LoaderGraph::classes() const {
  std::vector<const Class*> all;
  for (std::size_t id = 1; id <= highest_id_; ++id) {
    if (layouts_[id].owner != nullptr) all.push_back(layouts_[id].owner);
  }
  return all;
}

bool LoaderGraph::contains(ClassId id) const {
  const auto index = static_cast<std::size_t>(id);
  return index - 1 < highest_id_.load() && layouts_[index].owner != nullptr;
}

template <typename Use>
void LoaderGraph::for_each_reference(ClassLoader& loader, Use use) {
  use(std::span(&loader.object_, 1));
  for (const Class* type = loader.newest_class_; type != nullptr; type = type->older_in_loader_) use(type->references_);
}

template <typename Use>
void LoaderGraph::take_stored_to(Use use) {
  for (const Class* next = stored_to_.exchange(nullptr); next != nullptr;) {
    const Class& type = *std::exchange(next, next->next_stored_to_);
    type.may_hold_young_.store(false, std::memory_order_relaxed);
    use(type);
  }
}

void LoaderGraph::visit_roots(SlotVisitor& visitor) {
  const std::lock_guard lock(table_mutex_);
  if (visitor.kind() == CollectionKind::kFull) {
    for_each_reference(bootstrap_, [&](std::span<Ref> slots) { visitor.visit(slots); });
    return;
  }
  std::erase_if(young_loaders_, [&](ClassLoader* loader) {
    visitor.visit(loader->object_);
    return !visitor.is_young(loader->object_);
  });
  take_stored_to([&](const Class& type) {
    visitor.visit(type.references_);
    if (std::ranges::any_of(type.references_, [&](Ref slot) { return visitor.is_young(slot); })) type.note_store();
  });
}

bool LoaderGraph::is_held(const ClassLoader& loader, const Tracer& tracer) const {
  if (loader.pins_.load(std::memory_order_relaxed) > 0 || tracer.is_reached(loader.object_)) return true;
  for (const Class* type = loader.newest_class_; type != nullptr; type = type->older_in_loader_) {
    const Ref class_object = type->references_.front();
    if (class_object != kNull && tracer.is_reached(class_object)) return true;
    if (JMEM_PLANTED(config_, kStaticsHoldLoader) && !type->statics_.empty() && type->references_.back() != kNull)
      return true;
    if (JMEM_PLANTED(config_, kArrayHoldsNoClass) && type->is_array()) continue;
    if (tracer.has_reached_instance(*type)) return true;
  }
  return false;
}

void LoaderGraph::reach(ClassLoader& first, Tracer& tracer) {
  std::vector<ClassLoader*> pending;
  const auto add = [&](ClassLoader* loader) {
    if (loader != nullptr && !std::exchange(loader->reached_, true)) pending.push_back(loader);
  };
  add(&first);
  while (!pending.empty()) {
    ClassLoader& loader = *pending.back();
    pending.pop_back();
    add(loader.parent_);
    for (ClassLoader* needed : loader.dependencies_) add(needed);
    if (loader.is_bootstrap()) continue;
    for_each_reference(loader, [&](std::span<Ref> slots) {
      if (JMEM_PLANTED(config_, kUntracedStatics)) slots = slots.first(1);
      for (const Ref object : slots) {
        if (!tracer.is_reached(object)) tracer.keep_alive(object);
      }
    });
  }
}

// A pass in each direction, so that a chain of loaders that hold each other is followed in one round, whichever of them
// is the older.
bool LoaderGraph::trace_dependents(Tracer& tracer) {
  if (tracer.kind() != CollectionKind::kFull) return false;
  const std::lock_guard lock(table_mutex_);
  if (loaders_.empty()) return false;
  bool reached_more = !bootstrap_.reached_;
  reach(bootstrap_, tracer);
  const auto reach_if_held = [&](const std::unique_ptr<ClassLoader>& loader) {
    if (loader->reached_ || !is_held(*loader, tracer)) return;
    reach(*loader, tracer);
    reached_more = true;
  };
  std::for_each(loaders_.begin(), loaders_.end(), reach_if_held);
  if (reached_more) std::for_each(loaders_.rbegin(), loaders_.rend(), reach_if_held);
  return reached_more;
}

// A layout keeps its sizes until its id is reused, because the heap may still have to step over dead instances.
void LoaderGraph::release_ids(const ClassLoader& loader) {
  for (const Class* type = loader.newest_class_; type != nullptr; type = type->older_in_loader_) {
    layouts_[index_of(*type)].owner = nullptr;
    free_ids_.push_back(type->prototype().class_id);
    ++unloaded_classes_;
  }
}

void LoaderGraph::sweep(const Tracer& tracer) {
  if (tracer.kind() != CollectionKind::kFull) return;
  const std::lock_guard lock(table_mutex_);
  // A full collection leaves nothing young.
  young_loaders_.clear();
  take_stored_to([](const Class& /*type*/) {});
  bootstrap_.reached_ = false;
  for (auto& loader : loaders_) {
    if (std::exchange(loader->reached_, false)) continue;
    release_ids(*loader);
    loader.reset();
  }
  std::erase(loaders_, nullptr);
  unloading_threshold_bytes_ = std::max(kFirstUnloadingThresholdBytes, 2 * footprint_bytes());
}

void LoaderGraph::visit_weak_roots(SlotVisitor& visitor) {
  if (visitor.kind() != CollectionKind::kFull) return;
  const std::lock_guard lock(table_mutex_);
  for (const auto& loader : loaders_) for_each_reference(*loader, [&](std::span<Ref> slots) { visitor.visit(slots); });
}

void LoaderGraph::verify_locked() const {
  MetadataUsage counted;
  const auto count = [&](const ClassLoader& loader) {
    loader.class_arena_.verify();
    loader.other_arena_.verify();
    loader.code_arena_.verify();
    counted.code_bytes += loader.code_arena_.committed_bytes();
    counted.committed_bytes += loader.class_arena_.committed_bytes() + loader.other_arena_.committed_bytes();
    JMEM_CHECK(loader.is_bootstrap() || loader.object_ != kNull, "a living loader has lost its object");
    for (const Class* type = loader.newest_class_; type != nullptr; type = type->older_in_loader_) {
      const Layout& layout = layouts_[index_of(*type)];
      JMEM_CHECK(layout.owner == type, "layout {} does not belong to {}", index_of(*type), type->name());
      JMEM_CHECK(layout.base_words == type->layout_.base_words, "{} has {} words, but its layout says {}", type->name(),
                 type->layout_.base_words, layout.base_words);
      ++counted.loaded_classes;
    }
  };
  count(bootstrap_);
  for (const auto& loader : loaders_) count(*loader);
  JMEM_CHECK(counted.committed_bytes == usage().committed_bytes, "the arenas total {} bytes, the metaspace says {}",
             counted.committed_bytes, usage().committed_bytes);
  JMEM_CHECK(counted.code_bytes == usage().code_bytes, "compiled code totals {} bytes, the code cache says {}",
             counted.code_bytes, usage().code_bytes);
  JMEM_CHECK(counted.loaded_classes == usage().loaded_classes, "the loaders hold {} classes, but {} ids are in use",
             counted.loaded_classes, usage().loaded_classes);
}

}  // namespace jmem
