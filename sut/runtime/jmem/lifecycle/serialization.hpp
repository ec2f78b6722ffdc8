// Default serialisation, as java.io.Serializable describes it, to a form in host memory: a way to make objects without
// running their own constructors.
// Threading: any attached thread outside a safe region.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "jmem/classes/class_loader.hpp"
#include "jmem/lifecycle/thrown.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {

// True of every array class.
bool is_serializable(const Class& type);

// An object and all that it leads to, shared objects and cycles included. It keeps their classes alive, so it must go
// before its runtime.
class SerializedGraph {
 public:
  // Replaces the contents; kNotSerializable leaves the graph of null. Does not collect.
  Error write(const Thread& thread, Ref root);

  // Makes a copy and puts it in `root`. For each instance: initialises its class, runs the constructor without
  // parameters of the nearest superclass that is not serialisable, and then restores the fields that are declared below
  // that class and not transient. kInvalidClass if there is no such constructor, or around what it throws. May collect.
  Thrown read(Thread& thread, Local& root) const;

 private:
  struct Record {
    const Class* type;
    std::int32_t length;  // of an array
    std::size_t first_value;
  };

  struct SerialShape {
    SerialShape(ClassLoader& loader, std::vector<Field> written) : pin(loader), fields(std::move(written)) {}
    LoaderPin pin;
    std::vector<Field> fields;
  };

  static Thrown make_blank(Thread& thread, const Record& record, Local& made);
  void restore(Thread& thread, const Record& record, Ref object, Ref copies) const;

  std::vector<Record> records_;
  // A primitive's bits, or a reference as the number of its record from 1, or 0.
  std::vector<std::uint64_t> values_;
  std::unordered_map<const Class*, SerialShape> shapes_;
};

}  // namespace jmem
