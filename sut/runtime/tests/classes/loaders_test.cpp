#include <functional>
#include <string>
#include <thread>

#include "../test_vm.hpp"
#include "jmem/classes/member_lookup.hpp"

namespace jmem {
namespace {

constexpr StaticDefinition kStatics[] = {{Kind::kReference}, {Kind::kLong}};

struct LoadersVm : TestVm {
  using TestVm::TestVm;

  ClassLoader& loader(ClassLoader* parent = nullptr) { return *new_loader(thread, parent).value(); }
  Result<const Class*> try_define(ClassLoader& owner, std::string_view name, const Class* superclass = nullptr) {
    return define_class(thread, {.name = name, .superclass = superclass, .loader = &owner, .statics = kStatics});
  }
  const Class& define_in(ClassLoader& owner, std::string_view name, const Class* superclass = nullptr) {
    return *try_define(owner, name, superclass).value();
  }
  MetadataUsage usage() const { return runtime->classes().usage(); }

  // Defines classes in a new loader until one is refused.
  std::pair<int, Error> fill_metadata() {
    ClassLoader& owner = loader();
    const LoaderPin pin(owner);
    for (int count = 0;; ++count) {
      const Result<const Class*> type = try_define(owner, fmt::format("C{}", count));
      if (!type.ok()) return {count, type.error()};
    }
  }
};

TEST(Loaders, NameAndLoaderIdentifyAClass) {
  LoadersVm vm;
  ClassLoader& first = vm.loader();
  ClassLoader& second = vm.loader();
  ClassLoader& child = vm.loader(&first);
  const Class& one = vm.define_in(first, "p.A");
  const Class& other = vm.define_in(second, "p.A");
  EXPECT_FALSE(one.is_subclass_of(other));
  set_static<std::int64_t>(one.statics()[1], 7);
  EXPECT_EQ(get_static<std::int64_t>(other.statics()[1]), 0);
  EXPECT_EQ(vm.try_define(first, "p.A").error(), Error::kDuplicateClass);

  EXPECT_EQ(load_class(vm.thread, child, "p.A").value(), &one);
  EXPECT_EQ(vm.try_define(child, "p.A").error(), Error::kDuplicateClass);
  EXPECT_EQ(&load_class(vm.thread, child, "[[Lp.A;").value()->loader(), &first);
  EXPECT_TRUE(load_class(vm.thread, child, "[[J").value()->loader().is_bootstrap());
  for (const char* name : {"p.B", "", "[", "[L", "[L;", "[V", "[L[I;", "[Lp.A"}) {
    EXPECT_EQ(load_class(vm.thread, child, name).error(), Error::kNoClassDefFound) << name;
  }
}

TEST(Loaders, EachKindOfHolderKeepsTheClassAndItsStatics) {
  using Holder = std::function<Ref(LoadersVm&, const Class&)>;
  const Holder holders[] = {
      [](LoadersVm&, const Class& type) { return type.loader().object(); },
      [](LoadersVm& vm, const Class& type) { return class_object(vm.thread, type).value(); },
      [](LoadersVm& vm, const Class& type) { return vm.thread.new_instance(type).value(); },
      [](LoadersVm& vm, const Class& type) { return vm.new_array(vm.array_of(type), 0); },
      [](LoadersVm& vm, const Class& type) { return vm.loader(&type.loader()).object(); },
      [](LoadersVm& vm, const Class& type) { return vm.define_in(vm.loader(), "B", &type).loader().object(); },
      [](LoadersVm& vm, const Class& type) {
        const Class& other = vm.define_in(vm.loader(), "B");
        set_static<Ref>(other.statics()[0], type.loader().object());
        return vm.thread.new_instance(other).value();
      }};
  for (const Holder& hold : holders) {
    LoadersVm vm;
    const Class& type = vm.define_in(vm.loader(), "A");
    set_static<Ref>(type.statics()[0], vm.new_node(41));
    Local held(vm.thread, hold(vm, type));
    for (int round = 0; round < 4; ++round) vm.collect_young();
    vm.collect_full();
    ASSERT_EQ(vm.usage().unloaded_classes, 0);
    set_static<Ref>(type.statics()[0], vm.new_node(vm.value_of(get_static<Ref>(type.statics()[0])) + 1));
    vm.collect_young();
    EXPECT_EQ(vm.value_of(get_static<Ref>(type.statics()[0])), 42);
    EXPECT_EQ(loader_behind(vm.thread, type.loader().object()), &type.loader());
    EXPECT_EQ(class_behind(vm.thread, class_object(vm.thread, type).value()), &type);

    set_static<Ref>(type.statics()[0], vm.thread.new_instance(type).value());
    held = kNull;
    vm.collect_full();
    EXPECT_EQ(vm.usage().loaders, 0);
  }
}

TEST(Loaders, YoungCollectionsFindEveryStaticThatWasStoredTo) {
  LoadersVm vm;
  std::vector<const Class*> types;
  for (int i = 0; i < 40; ++i) {
    ClassLoader& owner = i % 4 == 0 ? vm.loader() : types.back()->loader();
    owner.pin();
    types.push_back(&vm.define_in(owner, fmt::format("C{}", i)));
  }
  std::vector<int> expected(types.size(), -1);
  for (int step = 0; step < 400; ++step) {
    const std::size_t chosen = step * step % 37;
    set_static<Ref>(types[chosen]->statics()[0], vm.new_node(expected[chosen] = step));
    // A class that is stored to and then unloaded must leave the list.
    set_static<Ref>(vm.define_in(vm.loader(), "Dying").statics()[0], vm.new_node(0));
    if (step % 3 == 0) vm.thread.collect(step % 33 == 0 ? CollectionKind::kFull : CollectionKind::kYoung);
    for (std::size_t i = 0; i < types.size(); ++i) {
      const Ref held = get_static<Ref>(types[i]->statics()[0]);
      ASSERT_EQ(held == kNull ? -1 : vm.value_of(held), expected[i]) << "class " << i << " at step " << step;
    }
  }
}

TEST(Loaders, MembersAreFoundByNameAndDescriptorAmongFewAndAmongMany) {
  for (const std::size_t count : {1, 32, 33, 500}) {
    std::vector<std::string> names(count);
    for (std::size_t i = 0; i < count; ++i) names[i] = std::to_string(i * 7919 % 1000);
    std::vector<StaticDefinition> statics;
    std::vector<MemberName> field_names;
    std::vector<MethodInfo> methods;
    for (const std::string& name : names) {
      for (const char* type : {"S", "B"}) statics.push_back({.name = {name, type}});
      for (const char* type : {"I", "F"}) field_names.push_back({name, type});
      for (const char* type : {"()V", "()I"}) methods.push_back({.name = {name, type}});
    }
    LoadersVm vm;
    const std::vector fields(field_names.size(), Kind::kInt);
    const Class& type =
        *define_class(
             vm.thread,
             {.name = "A", .fields = fields, .statics = statics, .field_names = field_names, .methods = methods})
             .value();
    for (std::size_t i = 0; i < 2 * count; ++i) {
      EXPECT_EQ(find_field(type, statics[i].name).value().static_field, &type.statics()[i]);
      EXPECT_EQ(find_field(type, field_names[i]).value().instance_field, type.field(i));
      EXPECT_EQ(find_method(type, methods[i].name).value(), &type.methods()[i]);
    }
    for (const MemberName absent : {MemberName{"0", "J"}, MemberName{"", "I"}, MemberName{"z", "()V"}}) {
      EXPECT_EQ(find_field(type, absent).error(), Error::kNoSuchField);
      EXPECT_EQ(find_method(type, absent).error(), Error::kNoSuchMethod);
    }
  }
}

TEST(Loaders, EachLimitHasItsErrorAndTheSameRoomAfterUnloading) {
  const std::pair<Config, Error> cases[] = {
      {{.max_metaspace_bytes = 100'000}, Error::kMetaspace},
      {{.class_space_bytes = 100'000}, Error::kClassSpace},
      {{.metadata_form = MetadataForm::kPermanentGeneration, .max_perm_bytes = 100'000}, Error::kPermGenSpace}};
  for (auto [config, error] : cases) {
    config.verify_after_collection = true;
    LoadersVm vm(config);
    const auto first = vm.fill_metadata();
    EXPECT_EQ(first.second, error);
    const MetadataUsage full = vm.usage();
    EXPECT_THAT(error == Error::kClassSpace ? full.class_space_bytes : full.committed_bytes,
                testing::AllOf(testing::Le(100'000), testing::Ge(99'000)));
    vm.collect_full();
    EXPECT_EQ(vm.fill_metadata(), first);
    EXPECT_GT(vm.fill_metadata().first, first.first * 9 / 10);
  }
}

TEST(Loaders, UnlimitedChurnIsUnloadedWithoutHeapPressure) {
  LoadersVm vm({.initial_heap_bytes = 256 * kMiB});
  for (int round = 0; round < 30'000; ++round) vm.define_in(vm.loader(), "A");
  EXPECT_LT(vm.usage().committed_bytes, 22 * kMiB);
}

TEST(Loaders, AFullCodeCacheRefusesCodeAndEmptiesWithItsLoaders) {
  LoadersVm vm({.code_cache_bytes = 10'000, .verify_after_collection = true});
  const MethodInfo methods[3];
  const Class& type = *define_class(vm.thread, {.name = "A", .loader = &vm.loader(), .methods = methods}).value();
  const std::vector code(4000, std::byte{7});
  ClassTable& classes = vm.runtime->classes();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(classes.install_code(type.methods()[i], code), i < 2);
  EXPECT_EQ(ClassTable::compiled_code(type.methods()[1])[3999], std::byte{7});
  EXPECT_EQ(ClassTable::compiled_code(type.methods()[2]), nullptr);
  vm.collect_full();
  EXPECT_EQ(vm.usage().code_bytes, 0);
}

TEST(Loaders, ThreadsDefineAndUnloadSideBySide) {
  LoadersVm vm({.max_heap_bytes = kMiB, .max_metaspace_bytes = 128 * kKiB, .verify_after_collection = true});
  const auto work = [&] {
    Thread thread(*vm.runtime);
    for (int round = 0; round < 1000; ++round) {
      ClassLoader* const loader = new_loader(thread).value();
      const Class& type = *define_class(thread, {.name = "A", .loader = loader, .statics = kStatics}).value();
      const Local instance(thread, [&] {
        const LoaderPin pin(*loader);
        return thread.new_instance(type).value();
      }());
      set_static<Ref>(type.statics()[0], vm.new_node(thread, round));
      ASSERT_TRUE(array_class_of(thread, type).ok());
      ASSERT_EQ(thread.get<std::int32_t>(get_static<Ref>(type.statics()[0]), vm.value), round);
    }
  };
  const SafeRegion idle(vm.thread);
  const std::jthread threads[] = {std::jthread(work), std::jthread(work), std::jthread(work)};
}

TEST(Flags, SetTheLimitsOrNameTheMistake) {
  const auto parse = [](std::vector<std::string_view> flags) { return with_flags({}, flags); };
  const Config config =
      parse({"-Xmx1m", "-Xmx2G", "-Xms65536K", "-Xmn4m", "-Xss512k", "-XX:MaxPermSize=100000"}).value();
  EXPECT_EQ(config.max_heap_bytes, 2 * kGiB);
  EXPECT_EQ(config.initial_heap_bytes, 64 * kMiB);
  EXPECT_EQ(config.young_bytes, 4 * kMiB);
  EXPECT_EQ(config.stacks.limit_bytes, 512 * kKiB);
  EXPECT_EQ(config.max_perm_bytes, 100'000);
  EXPECT_EQ(config.metadata_form, MetadataForm::kPermanentGeneration);
  for (const char* flag :
       {"-Xmx", "-Xmx-1", "-Xmx1mb", "-Xmx1.5g", "-Xmx99999999t", "-XX:MaxMetaspaceSize=0", "-Xfoo"}) {
    EXPECT_THAT(parse({flag}).error(), testing::HasSubstr(flag));
  }
  EXPECT_THAT(parse({"-XX:MaxPermSize=1m", "-XX:MaxMetaspaceSize=1m"}).error(), testing::HasSubstr("different forms"));
  EXPECT_THAT(parse({"-Xms2m", "-Xmx1m"}).error(), testing::HasSubstr("larger than"));
}

}  // namespace
}  // namespace jmem
