// Defining, unloading and linking classes. An item is one of what the argument counts.
#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "jmem/jmem.hpp"

namespace jmemcheck {
namespace {

constexpr jmem::Kind kSomeFields[] = {jmem::Kind::kReference, jmem::Kind::kInt, jmem::Kind::kLong};

std::vector<std::string> numbered_names(std::int64_t count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) names.push_back("name" + std::to_string(100'000 + i));
  return names;
}

// The classes are in one loader, or each in its own.
template <bool kOwnLoaders>
void define_and_unload(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  const std::vector<std::string> names = numbered_names(state.range(0));
  jmem::RootBlock held(*runtime, names.size());
  for ([[maybe_unused]] auto iteration : state) {
    jmem::ClassLoader* loader = nullptr;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (kOwnLoaders || i == 0) held[i] = (loader = jmem::new_loader(thread).value())->object();
      benchmark::DoNotOptimize(
          jmem::define_class(thread, {.name = names[i], .fields = kSomeFields, .loader = loader}).value());
    }
    std::ranges::fill(held.slots(), jmem::kNull);
    thread.collect(jmem::CollectionKind::kFull);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

// Defines a class with that many static fields and a reference to each, resolves them all, and unloads it.
void resolve_fields(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  const std::vector<std::string> names = numbered_names(state.range(0));
  jmem::ConstantPoolBuilder pool;
  const std::uint16_t holder = pool.class_named("Holder");
  std::vector<jmem::StaticDefinition> statics;
  std::vector<std::uint16_t> references;
  for (const std::string& name : names) {
    statics.push_back({.name = {name, "I"}});
    references.push_back(pool.member(jmem::ClassFile::Tag::field_ref, holder, {name, "I"}));
  }
  for ([[maybe_unused]] auto iteration : state) {
    jmem::ClassLoader* const loader = jmem::new_loader(thread).value();
    const jmem::RuntimePool linked(
        *jmem::define_class(thread,
                            {.name = "Holder", .loader = loader, .statics = statics, .constants = pool.constants()})
             .value());
    for (const std::uint16_t index : references) benchmark::DoNotOptimize(linked.resolve_field(thread, index).value());
    thread.collect(jmem::CollectionKind::kFull);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

// A young collection that has nothing to do with the loaders, each of which has a class.
void young_beside_loaders(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    jmem::ClassLoader* const loader = jmem::new_loader(thread).value();
    loader->pin();
    benchmark::DoNotOptimize(jmem::define_class(thread, {.name = "Held", .loader = loader}).value());
  }
  thread.collect(jmem::CollectionKind::kFull);
  thread.collect(jmem::CollectionKind::kYoung);
  for ([[maybe_unused]] auto iteration : state) thread.collect(jmem::CollectionKind::kYoung);
}

// A young collection after one store to a static variable, in a loader with that many classes.
void young_after_static_store(benchmark::State& state) {
  const auto runtime = jmem::Runtime::create({}).value();
  jmem::Thread thread(*runtime);
  const jmem::StaticDefinition statics[] = {{jmem::Kind::kReference, {"held", "Ljava/lang/Object;"}}};
  const jmem::Class* type = nullptr;
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    type = jmem::define_class(thread, {.name = "Holder", .statics = statics}).value();
  }
  for ([[maybe_unused]] auto iteration : state) {
    jmem::set_static<jmem::Ref>(type->statics().front(), thread.new_instance(*type).value());
    thread.collect(jmem::CollectionKind::kYoung);
  }
}

BENCHMARK(define_and_unload<false>)->Name("classes/define")->Arg(100)->Arg(100'000);
BENCHMARK(define_and_unload<true>)->Name("classes/loaders")->Arg(100)->Arg(100'000);
BENCHMARK(resolve_fields)->Name("classes/resolve")->Arg(10)->Arg(16'000);
BENCHMARK(young_beside_loaders)->Name("classes/young_beside_loaders")->Arg(100)->Arg(100'000);
BENCHMARK(young_after_static_store)->Name("classes/young_after_store")->Arg(100)->Arg(100'000);

}  // namespace
}  // namespace jmemcheck
