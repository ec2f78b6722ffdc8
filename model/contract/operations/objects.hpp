// Operations on instances, and on objects of any type.
//
// An operation on a field is inapplicable unless its slot holds an instance of the field's class or of a subclass.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// Observes the new reference.
struct New {
  static constexpr std::string_view name = "new";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot to;
  ClassType type;
};

// Object.clone. Inapplicable to null and to the foreign type. Observes the new reference.
struct Clone {
  static constexpr std::string_view name = "clone";
  static constexpr CapabilitySet needs{Capability::cloning};
  Slot to;
  Slot from;
};

// Observes the value.
struct GetField {
  static constexpr std::string_view name = "get_field";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot object;
  PrimitiveField field;
};

struct PutField {
  static constexpr std::string_view name = "put_field";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot object;
  PrimitiveField field;
  Value value;
};

// Observes the reference.
struct GetFieldRef {
  static constexpr std::string_view name = "get_field_ref";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot to;
  Slot object;
  ReferenceField field;
};

struct PutFieldRef {
  static constexpr std::string_view name = "put_field_ref";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot object;
  ReferenceField field;
  Slot from;
};

// Inapplicable to null. Observes the hash, as an int.
struct IdentityHash {
  static constexpr std::string_view name = "identity_hash";
  static constexpr CapabilitySet needs{Capability::identity_hashes};
  Slot object;
};

// `count` times: creates an instance of the field's class, points its `link` at `head`, and makes it the head.
// Observes how many it created, also when it runs out of memory.
struct GrowList {
  static constexpr std::string_view name = "grow_list";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot head;
  ReferenceField link;
  Count count;
};

// Starts at `from` and follows `link` up to `count` times, for as long as it is at an object that has the field.
// Observes the number of links followed, then the reference at which it stopped, which goes to `to`.
struct Follow {
  static constexpr std::string_view name = "follow";
  static constexpr CapabilitySet needs{Capability::objects};
  Slot to;
  Slot from;
  ReferenceField link;
  Count count;
};

// Reads an object and its surroundings, breadth first, without allocating. Inapplicable to null.
//
// A queue starts with the object. For an instance in it, observes every field, those of superclasses first. For an
// array, observes its first `max_runs` runs of identical elements, each as its length and then the element.
// Each observed reference that is not null and that no slot holds joins the queue, until `objects` have been queued.
// An object that is met twice is queued twice.
struct Inspect {
  static constexpr std::string_view name = "inspect";
  static constexpr CapabilitySet needs{Capability::objects};
  static constexpr int max_objects = 256;
  static constexpr int max_runs = 64;
  Slot object;
  Number<1, max_objects> objects;
};

using ObjectOperations =
    OperationList<New, Clone, GetField, PutField, GetFieldRef, PutFieldRef, IdentityHash, GrowList, Follow, Inspect>;

}  // namespace jmemcheck::op
