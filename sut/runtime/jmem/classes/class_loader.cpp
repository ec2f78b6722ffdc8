#include "jmem/classes/class_loader.hpp"

#include <utility>

namespace jmem {

ClassLoader::ClassLoader(Metaspace& space, std::atomic<const Class*>& stored_to, ClassLoader* parent,
                         std::shared_ptr<ClassSource> source)
    : parent_(parent),
      source_(std::move(source)),
      stored_to_(stored_to),
      class_arena_(space, MetadataKind::kClass),
      other_arena_(space, MetadataKind::kOther),
      code_arena_(space, MetadataKind::kCode) {}

ClassLoader::~ClassLoader() {
  while (newest_class_ != nullptr) std::destroy_at(std::exchange(newest_class_, newest_class_->older_in_loader_));
}

}  // namespace jmem
