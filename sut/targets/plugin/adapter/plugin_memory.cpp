#include "sut/targets/plugin/adapter/plugin_memory.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "sut/targets/in_process/primitives.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck::plugin {
namespace {

// A conservative collector would find the suite's dead references in the unwritten parts of its own frames.
[[gnu::noinline]] void wipe_dead_frames() {
  std::array<char, 8 * kib> frames;
  explicit_bzero(frames.data(), frames.size());
}

}  // namespace

PluginMemory::PluginMemory(const jmc_plugin& plugin, const Settings& settings) : plugin_(plugin) {
  const std::int64_t limit = settings.max_heap_bytes();
  const std::int64_t initial = std::min(limit, settings.get(Setting::initial_heap).value_or(limit));
  options_ = {static_cast<std::uint64_t>(limit), static_cast<std::uint64_t>(initial), roots_.data(), roots_.size()};
  if (const char* const refusal = plugin_.start(&options_)) {
    throw TargetError(fmt::format(
        "start() refused a heap of {} bytes: {:.200}. Return NULL on success, and set .least_heap_bytes if that is "
        "too small",
        limit, refusal));
  }
  collections_at_start_ = plugin_.collection_count();
  if (plugin_.heap_usage != nullptr) {
    usage_at_start_ = plugin_.heap_usage();
  }
}

void PluginMemory::define_classes(std::span<const ClassShape> shapes) {
  for (const ClassShape& shape : shapes) {
    // It starts as its superclass, whose handle the plug-in is given.
    DefinedClass defined = shape.superclass ? classes_[*shape.superclass] : DefinedClass{};
    defined.superclass = shape.superclass;
    defined.cloneable |= shape.cloneable;
    defined.inherited_fields = static_cast<int>(defined.fields.size());
    std::ranges::transform(shape.fields, std::back_inserter(defined.fields), plugin_kind);
    defined.handle = define(Type::of_class(static_cast<int>(classes_.size())),
                            {.is_cloneable = defined.cloneable,
                             .superclass = defined.handle,
                             .fields = defined.fields.data(),
                             .field_count = static_cast<std::int32_t>(defined.fields.size())});
    classes_.push_back(std::move(defined));
  }
}

const jmc_class* PluginMemory::array_class(Type type) {
  const jmc_class*& handle = array_classes_[type.code()];
  if (handle == nullptr) {
    handle = define(type, {.is_array = true,
                           .is_cloneable = true,
                           .element_kind = plugin_kind(type.element_kind()),
                           .component = type.dimensions() > 1 ? array_class(type.component()) : nullptr});
  }
  return handle;
}

const jmc_class* PluginMemory::define(Type type, const jmc_class_spec& spec) {
  const jmc_class* const handle = plugin_.define_class(&spec);
  if (handle == nullptr || !types_.emplace(handle, type).second) {
    throw NonsenseReply(fmt::format("define_class() returned {} for {}; return a new pointer from every call",
                                    handle == nullptr ? "NULL" : "an earlier class", name_of(type)));
  }
  return handle;
}

PluginMemory::Created PluginMemory::new_multi_array(Type type, std::span<const std::int32_t> lengths) {
  const auto rank = static_cast<std::int32_t>(lengths.size());
  return created("new_multi_array",
                 plugin_.new_multi_array(array_class(type), lengths.data(), rank, &roots_[result_root]));
}

PluginMemory::Created PluginMemory::clone(Ref object) {
  roots_[argument_root] = object;
  const jmc_status status = plugin_.clone(&roots_[argument_root], &roots_[result_root]);
  roots_[argument_root] = nullptr;
  return created("clone", status);
}

PluginMemory::Created PluginMemory::created(const char* function, jmc_status status) {
  const Ref object = std::exchange(roots_[result_root], nullptr);
  switch (status) {
    case JMC_OK:
      if (object == nullptr) {
        throw NonsenseReply(fmt::format(
            "{}() returned JMC_OK and left *result NULL; store the object there, or return JMC_OUT_OF_MEMORY",
            function));
      }
      return {object};
    case JMC_OUT_OF_MEMORY:
      return {nullptr, Outcome::out_of_memory};
    case JMC_NEGATIVE_ARRAY_SIZE:
      return {nullptr, Outcome::negative_array_size};
    case JMC_CLONE_NOT_SUPPORTED:
      return {nullptr, Outcome::clone_not_supported};
    default:
      throw NonsenseReply(fmt::format("{}() returned {}; return JMC_OK or another jmc_status", function, status));
  }
}

void PluginMemory::collect_full() {
  wipe_dead_frames();
  plugin_.collect();
}

bool PluginMemory::is_instance(Ref object, int class_index) const {
  const Type type = object == nullptr ? foreign_type : type_of(object);
  if (type.is_array() || type == foreign_type) {
    return false;
  }
  std::optional<int> ancestor = type.class_index();
  while (ancestor && *ancestor != class_index) {
    ancestor = classes_[*ancestor].superclass;
  }
  return ancestor.has_value();
}

std::int32_t PluginMemory::length(Ref array) const {
  const std::int32_t count = plugin_.array_length(array);
  if (count < 0) {
    throw NonsenseReply(fmt::format(
        "array_length() returned {}; refuse a negative length with JMC_NEGATIVE_ARRAY_SIZE, and keep the header intact",
        count));
  }
  return count;
}

void* PluginMemory::primitive_at(Ref object, std::int32_t index) const {
  void* const address = plugin_.primitive_at(object, index);
  if (address == nullptr) {
    throw NonsenseReply("primitive_at() returned NULL; return the address of the field or of the first element");
  }
  return address;
}

// Fields may be packed without alignment.
std::uint64_t PluginMemory::get_field(Ref object, FieldId field) const {
  return in_process::with_storage_type(kind_of(field), [&]<class Stored>(Stored) -> std::uint64_t {
    std::make_unsigned_t<Stored> stored = 0;
    std::memcpy(&stored, primitive_at(object, index_of(field)), sizeof stored);
    return stored;
  });
}

void PluginMemory::put_field(Ref object, FieldId field, std::uint64_t bits) {
  in_process::with_storage_type(kind_of(field), [&]<class Stored>(Stored) {
    const auto stored = static_cast<Stored>(bits);
    std::memcpy(primitive_at(object, index_of(field)), &stored, sizeof stored);
  });
}

PluginMemory::Created PluginMemory::array_copy(Ref source, std::int32_t source_start, Ref destination,
                                               std::int32_t start, std::int32_t count) {
  if (const Kind kind = type_of(source).element_kind(); kind != Kind::reference) {
    if (count > 0) {
      const std::size_t size = jmc_size_of(plugin_kind(kind));
      std::memmove(static_cast<char*>(primitive_at(destination, 0)) + start * size,
                   static_cast<char*>(primitive_at(source, 0)) + source_start * size, count * size);
    }
  } else if (plugin_.copy_references != nullptr) {
    plugin_.copy_references(source, source_start, destination, start, count);
  } else {
    for (std::int32_t done = 0; done < count; ++done) {
      // The ranges may overlap, so no element is overwritten before it is read.
      const std::int32_t i = start <= source_start ? done : count - 1 - done;
      put_element_ref(destination, start + i, get_element_ref(source, source_start + i));
    }
  }
  return {};
}

}  // namespace jmemcheck::plugin
