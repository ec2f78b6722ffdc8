// A runtime with one thread and a few classes, and the idioms that its tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "jmem/jmem.hpp"

namespace jmem {

struct TestVm {
  explicit TestVm(const Config& config = {.max_heap_bytes = kMiB, .verify_after_collection = true})
      : runtime(Runtime::create(config).value()) {}

  const Class& define(const std::vector<Kind>& fields, const Class* superclass = nullptr, bool cloneable = true) const {
    return *runtime->classes().define({"Test", superclass, fields, cloneable}).value();
  }
  template <typename Element>
  const Class& array_of(const Element& element) const {
    return *runtime->classes().array_of(element).value();
  }

  Ref new_node(Thread& by, std::int32_t number) const {
    const Ref made = by.new_instance(node).value();
    by.set<std::int32_t>(made, value, number);
    return made;
  }
  Ref new_node(std::int32_t number) { return new_node(thread, number); }
  std::int32_t value_of(Ref holder) const { return thread.get<std::int32_t>(holder, value); }
  Ref new_array(const Class& type, std::int32_t length) { return thread.new_array(type, length).value(); }

  void collect_young() { thread.collect(CollectionKind::kYoung); }
  void collect_full() { thread.collect(CollectionKind::kFull); }

  // Prepends nodes to the list, each with a byte array if `payload_bytes` is not 0, until an allocation fails.
  Error fill(Thread& by, Local& list, std::int32_t payload_bytes = 0) const {
    for (;;) {
      const Result<Ref> head = by.new_instance(node);
      if (!head.ok()) return head.error();
      by.set<Ref>(head.value(), left, list);
      list = head.value();
      if (payload_bytes == 0) continue;
      const Result<Ref> payload = by.new_array(bytes, payload_bytes);
      if (!payload.ok()) return payload.error();
      std::ranges::fill(by.elements<std::int8_t>(payload.value()), -1);
      by.set<Ref>(list, right, payload.value());
    }
  }

  std::unique_ptr<Runtime> runtime;
  Thread thread{*runtime};
  const Class& object = runtime->classes().object_class();
  const Class& node = define({Kind::kReference, Kind::kReference, Kind::kInt});
  const Field left = node.field(0);
  const Field right = node.field(1);
  const Field value = node.field(2);
  const Class& objects = array_of(object);
  const Class& bytes = array_of(Kind::kByte);
};

inline constexpr Kind kAllKinds[] = {Kind::kBoolean, Kind::kByte,  Kind::kChar,   Kind::kShort,    Kind::kInt,
                                     Kind::kLong,    Kind::kFloat, Kind::kDouble, Kind::kReference};

}  // namespace jmem
