#include "sut/targets/native/native_memory.hpp"

#include "sut/targets/target.hpp"

namespace jmemcheck::native {
namespace {

// The two enumerations list the kinds in the same order.
static_assert(static_cast<int>(jmem::Kind::kChar) == static_cast<int>(Kind::character) &&
              static_cast<int>(jmem::Kind::kFloat) == static_cast<int>(Kind::single) &&
              static_cast<int>(jmem::Kind::kReference) == static_cast<int>(Kind::reference));
jmem::Kind runtime_kind(Kind kind) { return static_cast<jmem::Kind>(kind); }

std::unique_ptr<jmem::Runtime> create_runtime(const Settings& settings, jmem::Config config) {
  const auto take = [&]<class Number>(Setting setting, Number& into) {
    into = static_cast<Number>(settings.get(setting).value_or(static_cast<std::int64_t>(into)));
  };
  take(Setting::max_heap, config.max_heap_bytes);
  take(Setting::initial_heap, config.initial_heap_bytes);
  config.max_direct_bytes = settings.get(Setting::max_direct_memory);
  take(Setting::young_size, config.young_bytes);
  take(Setting::tenuring_age, config.tenuring_age);
  take(Setting::tlab_size, config.tlab_bytes);
  take(Setting::stack_size, config.stacks.limit_bytes);
  take(Setting::max_thread_stacks, config.max_thread_stacks_bytes);
  take(Setting::max_metaspace, config.max_metaspace_bytes);
  take(Setting::class_space, config.class_space_bytes);
  take(Setting::max_permanent, config.max_perm_bytes);
  take(Setting::code_cache, config.code_cache_bytes);
  take(Setting::large_object_size, config.large_object_bytes);
  auto runtime = jmem::Runtime::create(config);
  if (!runtime.ok()) {
    throw TargetError("the native runtime refuses the trace's settings: " + runtime.error());
  }
  return std::move(runtime).value();
}

const jmem::Class* required(const jmem::Result<const jmem::Class*>& defined) {
  if (!defined.ok()) {
    throw TargetError("the trace's limit on metadata leaves no room for its own classes");
  }
  return defined.value();
}

}  // namespace

NativeMemory::NativeMemory(const Trace& trace, jmem::Config preset)
    : runtime_(create_runtime(trace.settings, std::move(preset))),
      thread_(&first_thread_.emplace(*runtime_)),
      roots_(*runtime_, in_process::root_count) {
  for (const ClassShape& shape : trace.classes) {
    const Type type = Type::of_class(static_cast<int>(classes_.size()));
    std::vector<jmem::Kind> fields(shape.fields.size());
    std::ranges::transform(shape.fields, fields.begin(), runtime_kind);
    const std::string name = name_of(type);
    const jmem::Class* superclass = shape.superclass ? classes_[*shape.superclass] : nullptr;
    classes_.push_back(required(runtime_->classes().define({name, superclass, fields, shape.cloneable})));
    types_.emplace(classes_.back(), type);
  }
  // The method area may be full by the time that an array class is first needed.
  if (trace.settings.get(Setting::max_metaspace) || trace.settings.get(Setting::class_space) ||
      trace.settings.get(Setting::max_permanent)) {
    for (int kind = 0; kind < kind_count; ++kind) {
      array_class(Type::array_of(static_cast<Kind>(kind), Type::max_dimensions));
    }
  }
}

NativeMemory::NativeMemory(ForFork fork)
    : runtime_(fork.parent.runtime_),
      roots_(*runtime_, in_process::root_count),
      classes_(fork.parent.classes_),
      array_classes_(fork.parent.array_classes_),
      types_(fork.parent.types_) {}

jmem::Result<jmem::JvmStack*> NativeMemory::stack() {
  if (stack_ == nullptr) {
    auto created = jmem::JvmStack::create(*runtime_);
    if (!created.ok()) {
      return created.error();
    }
    first_stack_ = std::move(created).value();
    stack_ = first_stack_.get();
  }
  return stack_;
}

const jmem::Class& NativeMemory::define_array_class(Type type) {
  jmem::ClassTable& table = runtime_->classes();
  const auto defined = type.dimensions() > 1            ? table.array_of(array_class(type.component()))
                       : type.base() == Kind::reference ? table.array_of(table.object_class())
                                                        : table.array_of(runtime_kind(type.base()));
  types_.emplace(required(defined), type);
  return *(array_classes_[type.code()] = defined.value());
}

NativeMemory::Created NativeMemory::thrown(jmem::Error error) {
  const jmem::ErrorText text = jmem::describe(error);
  const std::string_view simple_name = text.throwable.substr(text.throwable.rfind('.') + 1);
  for (auto code = static_cast<int>(Outcome::out_of_memory); code < static_cast<int>(Outcome::other_throwable);
       ++code) {
    if (name_of(static_cast<Outcome>(code)) == simple_name) {
      return {jmem::kNull, static_cast<Outcome>(code), text.message};
    }
  }
  return {jmem::kNull, Outcome::other_throwable, text.throwable};
}

}  // namespace jmemcheck::native
