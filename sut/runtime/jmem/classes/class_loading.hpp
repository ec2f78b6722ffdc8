// Loaders and classes as a running program sees them. Each function that takes a Thread& may collect, keeps the loaders
// and classes that it is given alive meanwhile, and reports a limit on metadata only after unloading what it can.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "jmem/classes/class_definition.hpp"
#include "jmem/classes/class_loader.hpp"

namespace jmem {

// Put the loader's object() in a root, or pin it, before the next collection. A null parent is the bootstrap loader.
Result<ClassLoader*> new_loader(Thread& thread, ClassLoader* parent = nullptr,
                                std::shared_ptr<ClassSource> source = {});

Result<const Class*> define_class(Thread& thread, const ClassDefinition& definition);
Result<const Class*> array_class_of(Thread& thread, const Class& element);
Result<const Class*> array_class_of(Thread& thread, Kind primitive);

// Class.forName without initialisation: what the loader already has under that name ("p.Node", "[Lp.Node;"), or else
// its parent's class, or else its source's. Later requests give the same class.
Result<const Class*> load_class(Thread& thread, ClassLoader& loader, std::string_view name);

// "p.Node" for "p/Node".
std::string binary_name(std::string_view internal_name);

// The one java.lang.Class that stands for the class, made on first request.
Result<Ref> class_object(Thread& thread, const Class& type);

// What an object stands for. Null if it is null, or no Class object or loader. These do not collect.
const Class* class_behind(const Thread& thread, Ref object);
ClassLoader* loader_behind(const Thread& thread, Ref object);

}  // namespace jmem
