// Lays one class out in a loader's arenas: the Class itself in the class space, and all else in one block beside it.
// Threading: under the class table's lock.
#pragma once

#include "jmem/classes/class.hpp"
#include "jmem/classes/class_definition.hpp"
#include "jmem/metaspace/metaspace.hpp"

namespace jmem {

// After a failure, the caller rolls the arenas back.
class ClassBuilder {
 public:
  ClassBuilder(const Config& config, ClassLoader& loader, Arena& class_arena, Arena& other_arena)
      : config_(config), loader_(loader), class_arena_(class_arena), other_arena_(other_arena) {}

  // `superclass` is null only for java.lang.Object.
  Result<Class*> instance_class(const ClassDefinition& definition, const Class* superclass);
  // `element` is null for an array of primitives.
  Result<Class*> array_class(const Class& object_class, Kind kind, const Class* element);

 private:
  class Block;

  // Runs `fill(Class&, Block&)` twice: to measure the block, then to fill it.
  template <typename Fill>
  Result<Class*> build(std::string_view shared_text, Fill fill);

  static void copy_variables(const ClassDefinition& definition, std::size_t string_count, Class& type, Block& block);
  static void copy_methods(const ClassDefinition& definition, Class& type, Block& block);
  // Gives the number of strings among them.
  std::size_t copy_constants(const ClassDefinition& definition, Class& type, Block& block) const;

  [[maybe_unused]] const Config& config_;
  ClassLoader& loader_;
  Arena& class_arena_;
  Arena& other_arena_;
};

}  // namespace jmem
