#include "jmem/classes/class_builder.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "jmem/classes/class_table.hpp"
#include "jmem/classes/field_placement.hpp"
#include "jmem/classes/pool_entry.hpp"

namespace jmem {
namespace {

std::string array_name(Kind kind, const Class* element) {
  if (element == nullptr) return {'[', kPrimitiveDescriptors[static_cast<std::size_t>(kind)]};
  return element->is_array() ? fmt::format("[{}", element->name()) : fmt::format("[L{};", element->name());
}

Layout instance_layout(const Layout& inherited, const FieldPlacement& placement) {
  Layout layout = inherited;
  layout.base_words = words_for(placement.end_bytes);
  const auto [first, count] = placement.reference_slots;
  layout.has_references |= count > 0;
  if (first + count > std::numeric_limits<decltype(layout.reference_slots)>::digits) {
    layout.shape = Shape::kWideInstance;
  } else {
    layout.reference_slots |= ((std::uint64_t{1} << count) - 1) << first;
  }
  return layout;
}

Layout array_layout(Kind kind) {
  const bool has_references = kind == Kind::kReference;
  return {.base_bytes = static_cast<std::uint8_t>(array_base_bytes(size_bytes(kind))),
          .log2_element_bytes = static_cast<std::uint8_t>(log2_size_bytes(kind)),
          .shape = has_references ? Shape::kReferenceArray : Shape::kPrimitiveArray,
          .has_references = has_references};
}

std::vector<const Class*> all_interfaces(const ClassDefinition& definition, const Class* superclass) {
  std::vector<const Class*> all(definition.interfaces.begin(), definition.interfaces.end());
  const auto add_those_of = [&](const Class& type) {
    all.insert(all.end(), type.all_interfaces().begin(), type.all_interfaces().end());
  };
  if (superclass != nullptr) add_those_of(*superclass);
  for (const Class* direct : definition.interfaces) add_those_of(*direct);
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace

// Cuts arrays from one allocation. Without memory it only adds up their sizes, and the arrays are empty.
class ClassBuilder::Block {
 public:
  Block(std::byte* memory, std::string_view shared_text) : memory_(memory), shared_text_(shared_text) {
    shared_copy_ = copy(std::span(shared_text)).data();
  }

  std::size_t size_bytes() const { return size_bytes_; }

  template <typename T>
  T* take_uninitialized(std::size_t count) {
    const std::size_t offset_bytes = align_up(size_bytes_, alignof(T));
    size_bytes_ = offset_bytes + count * sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    return memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + offset_bytes);
  }

  template <typename T>
  std::span<T> take(std::size_t count) {
    T* const first = take_uninitialized<T>(count);
    if (first == nullptr) return {};
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> copied = take<T>(items.size());
    std::copy_n(items.begin(), copied.size(), copied.begin());
    return copied;
  }

  std::string_view text(std::string_view original) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(original.data()) - reinterpret_cast<std::uintptr_t>(shared_text_.data());
    if (offset < shared_text_.size() && original.size() <= shared_text_.size() - offset) {
      return memory_ != nullptr ? std::string_view(shared_copy_ + offset, original.size()) : std::string_view();
    }
    const std::span<char> copied = copy(std::span(original));
    return {copied.data(), copied.size()};
  }
  MemberName name(MemberName original) { return {text(original.name), text(original.descriptor)}; }

 private:
  std::byte* const memory_;
  const std::string_view shared_text_;
  const char* shared_copy_ = nullptr;
  std::size_t size_bytes_ = 0;
};

template <typename Fill>
Result<Class*> ClassBuilder::build(std::string_view shared_text, Fill fill) {
  Class measured;
  Block measure(nullptr, shared_text);
  fill(measured, measure);

  const Result<std::byte*> rest = other_arena_.allocate(measure.size_bytes());
  if (!rest.ok()) return rest.error();
  const Result<std::byte*> own = class_arena_.allocate(sizeof(Class));
  if (!own.ok()) return own.error();

  auto* const type = new (own.value()) Class;
  type->loader_ = &loader_;
  Block block(rest.value(), shared_text);
  fill(*type, block);
  return type;
}

Result<Class*> ClassBuilder::instance_class(const ClassDefinition& definition, const Class* superclass) {
  std::uint32_t start_bytes = superclass != nullptr ? superclass->fields_end_bytes_ : sizeof(Header);
  if (JMEM_PLANTED(config_, kOverlappingFields) && start_bytes > sizeof(Header) && !definition.fields.empty()) {
    start_bytes = (start_bytes - 1) / kWordBytes * kWordBytes;
  }
  const FieldPlacement placement =
      place_fields(definition.fields, start_bytes, std::vector<Field>(definition.fields.size()));
  if (placement.end_bytes > ClassTable::kMaxInstanceBytes) return Error::kTooManyFields;
  const std::vector<const Class*> interfaces = all_interfaces(definition, superclass);

  const Result<Class*> built = build(definition.shared_text, [&](Class& type, Block& block) {
    type.name_ = block.text(definition.name);
    type.interfaces_ = block.copy(definition.interfaces);
    type.all_interfaces_ = block.copy(std::span(interfaces));
    type.declared_fields_ = block.copy(std::span(placement.fields));
    const std::size_t string_count = copy_constants(definition, type, block);
    copy_variables(definition, string_count, type, block);
    copy_methods(definition, type, block);
  });
  if (!built.ok()) return built;

  Class& type = *built.value();
  type.flags_ = definition.flags;
  type.flags_.is_abstract |= type.flags_.is_interface;
  type.behavior_ = definition.behavior;
  type.cloneable_ = definition.cloneable;
  type.has_finalizer_ = definition.has_finalizer;
  type.reference_kind_ = definition.reference_kind;
  type.layout_ = instance_layout(superclass != nullptr ? superclass->layout_ : Layout{}, placement);
  type.declared_reference_slots_ = placement.reference_slots;
  type.fields_end_bytes_ = placement.end_bytes;
  if (superclass == nullptr) {
    type.init_.state = InitState::kInitialized;
    return built;
  }
  type.superclass_ = superclass;
  type.depth_ = superclass->depth_ + 1;
  type.inherited_field_count_ = superclass->field_count();
  type.cloneable_ |= superclass->cloneable_;
  type.has_finalizer_ |= superclass->has_finalizer_;
  if (superclass->reference_kind_ != ReferenceKind::kNone) type.reference_kind_ = superclass->reference_kind_;
  return built;
}

Result<Class*> ClassBuilder::array_class(const Class& object_class, Kind kind, const Class* element) {
  const std::string name = array_name(kind, element);
  return build({}, [&](Class& type, Block& block) {
    type.name_ = block.text(name);
    type.references_ = block.take<Ref>(1);
    type.superclass_ = &object_class;
    type.depth_ = 1;
    type.cloneable_ = true;
    type.flags_.is_final = true;
    type.layout_ = array_layout(kind);
    type.element_kind_ = kind;
    type.element_class_ = element;
    type.dimensions_ = element != nullptr ? element->dimensions_ + 1 : 1;
    type.init_.state = InitState::kInitialized;
  });
}

void ClassBuilder::copy_variables(const ClassDefinition& definition, std::size_t string_count, Class& type,
                                  Block& block) {
  const std::span<MemberName> names = block.take<MemberName>(definition.field_names.size());
  for (std::size_t i = 0; i < definition.field_names.size(); ++i) {
    const MemberName name = block.name(definition.field_names[i]);
    if (!names.empty()) names[i] = name;
  }
  type.field_names_ = names;

  const std::size_t reference_count = std::ranges::count(definition.statics, Kind::kReference, &StaticDefinition::kind);
  type.references_ = block.take<Ref>(1 + string_count + reference_count);
  const std::span<std::uint64_t> primitives = block.take<std::uint64_t>(definition.statics.size() - reference_count);
  const std::span<StaticField> statics = block.take<StaticField>(definition.statics.size());
  std::size_t next_reference = 1 + string_count;
  std::size_t next_primitive = 0;
  for (std::size_t i = 0; i < definition.statics.size(); ++i) {
    const StaticDefinition& declared = definition.statics[i];
    const MemberName name = block.name(declared.name);
    if (statics.empty()) continue;
    void* const address = declared.kind == Kind::kReference ? static_cast<void*>(&type.references_[next_reference++])
                                                            : &primitives[next_primitive++];
    statics[i] = {&type, address, name, declared.kind, declared.constant_index};
  }
  type.statics_ = statics;
}

void ClassBuilder::copy_methods(const ClassDefinition& definition, Class& type, Block& block) {
  const std::span<MethodInfo> methods = block.take<MethodInfo>(definition.methods.size());
  for (std::size_t i = 0; i < definition.methods.size(); ++i) {
    MethodInfo method = definition.methods[i];
    method.name = block.name(method.name);
    method.code = block.copy(method.code);
    method.owner = &type;
    method.compiled_code = nullptr;
    if (!methods.empty()) methods[i] = method;
  }
  type.methods_ = methods;
}

std::size_t ClassBuilder::copy_constants(const ClassDefinition& definition, Class& type, Block& block) const {
  PoolEntry* const pool = block.take_uninitialized<PoolEntry>(definition.constants.size());
  PoolEntry* next = pool;
  std::uint16_t string_count = 0;
  for (ClassFile::Constant constant : definition.constants) {
    if (constant.tag == ClassFile::Tag::utf8) {
      constant.set_text(block.text(constant.text()));
    } else if (constant.tag >= ClassFile::Tag::class_ref) {
      constant.bits = 0;
      constant.text_bytes = constant.tag == ClassFile::Tag::string ? string_count++ : 0;
    }
    if (pool == nullptr) continue;
    if (JMEM_PLANTED(config_, kHalfDouble) && constant.tag == ClassFile::Tag::double_value)
      constant.bits &= ~0ULL << 32;
    new (next++) PoolEntry{constant.tag, constant.first, constant.second, constant.text_bytes, constant.bits};
  }
  type.pool_ = pool;
  type.pool_size_ = static_cast<std::uint32_t>(next - pool);
  return string_count;
}

}  // namespace jmem
