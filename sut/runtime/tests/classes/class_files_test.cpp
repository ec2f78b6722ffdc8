#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "../class_file/draft.hpp"
#include "../test_vm.hpp"

namespace jmem {
namespace {

using Tag = ClassFile::Tag;

struct ClassFiles : ClassSource {
  Result<const Class*> find_class(Thread& thread, ClassLoader& loader, std::string_view name) override {
    const auto found = by_name.find(name);
    if (found == by_name.end()) return Error::kNoClassDefFound;
    return define_class_file(thread, loader, bytes_of(found->second), name);
  }
  static ClassFile::Bytes bytes_of(const std::string& file) {
    return {reinterpret_cast<const std::uint8_t*>(file.data()), file.size()};
  }

  std::map<std::string, std::string, std::less<>> by_name;
};

Draft draft_of(const std::string& name, const std::string& super = "java/lang/Object") {
  Draft draft;
  draft.name = draft.class_ref(name);
  draft.super = draft.class_ref(super);
  return draft;
}

std::size_t index_in(const std::string& two_bytes) {
  return static_cast<std::uint8_t>(two_bytes[0]) << 8 | static_cast<std::uint8_t>(two_bytes[1]);
}

struct FilesVm : TestVm {
  using TestVm::TestVm;

  Result<const Class*> load(std::string_view name) { return load_class(thread, loader, name); }

  std::shared_ptr<ClassFiles> files = std::make_shared<ClassFiles>();
  ClassLoader& loader = *new_loader(thread, nullptr, files).value();
  Local held{thread, loader.object()};
};

TEST(ClassFiles, ARefusedFileLeavesNothingBehind) {
  FilesVm vm;
  Draft draft = draft_of("A");
  draft.member(0, "x", "J");
  draft.member(0, "run", "()V", {draft.code(3)});
  const std::string file = draft.bytes();
  const auto define = [&](const std::string& bytes, std::string_view name = {}) {
    return define_class_file(vm.thread, vm.loader, ClassFiles::bytes_of(bytes), name);
  };
  const Class& type = *define(file).value();
  EXPECT_EQ(type.methods()[0].max_locals, 3);
  EXPECT_EQ(type.methods()[0].max_stack, 7);

  const MetadataUsage before = vm.runtime->classes().usage();
  for (int round = 0; round < 50; ++round) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      ASSERT_EQ(define(file.substr(0, size)).error(), Error::kClassFormat);
    }
    ASSERT_EQ(define(file).error(), Error::kDuplicateClass);
    ASSERT_EQ(define(file, "B").error(), Error::kNoClassDefFound);
    ASSERT_EQ(define(draft_of("B", "Missing").bytes()).error(), Error::kNoClassDefFound);
  }
  EXPECT_EQ(vm.runtime->classes().usage().committed_bytes, before.committed_bytes);
  EXPECT_EQ(vm.runtime->classes().usage().loaded_classes, before.loaded_classes);
}

TEST(ClassFiles, CircularAndEndlessHierarchiesAreRefused) {
  FilesVm vm;
  vm.files->by_name = {{"A", draft_of("A", "B").bytes()}, {"B", draft_of("B", "A").bytes()}};
  EXPECT_EQ(vm.load("A").error(), Error::kClassCircularity);
  for (int i = 0; i < 1000; ++i) {
    const std::string name = fmt::format("C{}", i);
    vm.files->by_name[name] = draft_of(name, i == 0 ? "java/lang/Object" : fmt::format("C{}", i - 1)).bytes();
  }
  EXPECT_EQ(vm.load("C999").error(), Error::kStackOverflow);
  EXPECT_TRUE(vm.load("C255").ok());
}

TEST(RuntimePool, ResolvesAtFirstUseAndKeepsTheOutcome) {
  FilesVm vm;
  Draft user = draft_of("User");
  const auto field = [&](const std::string& name) {
    return index_in(user.constant(9, user.class_ref("Late") + user.name_and_type(name, "I")));
  };
  const std::size_t early = field("inherited");
  const std::size_t late = field("inherited");
  const std::size_t instance = field("own");
  const std::size_t absent = field("absent");
  const std::size_t number = index_in(user.constant(5, u4(1) + u4(2)));
  vm.files->by_name["User"] = user.bytes();
  const RuntimePool pool(*vm.load("User").value());
  EXPECT_EQ(pool.number_bits(number), 0x1'0000'0002);
  EXPECT_EQ(pool.resolve_field(vm.thread, early).error(), Error::kNoClassDefFound);

  Draft base = draft_of("Base");
  base.member(ClassFile::acc_static, "inherited", "I");
  Draft derived = draft_of("Late", "Base");
  derived.member(0, "own", "I");
  vm.files->by_name["Base"] = base.bytes();
  vm.files->by_name["Late"] = derived.bytes();
  EXPECT_EQ(pool.resolve_field(vm.thread, early).error(), Error::kNoClassDefFound);
  EXPECT_EQ(pool.resolve_field(vm.thread, late).value().static_field->owner->name(), "Base");
  EXPECT_EQ(pool.resolve_field(vm.thread, instance).value().instance_field.offset_bytes, sizeof(Header));
  EXPECT_EQ(pool.resolve_field(vm.thread, absent).error(), Error::kNoSuchField);
}

// Empty without a JDK of release 9 or later on PATH.
std::map<std::string, std::string, std::less<>> extract_java_base() {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(testing::TempDir()) / fmt::format("java-base-{}", getpid());
  setenv("JMEM_TEST_FOLDER", folder.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  constexpr const char* kExtract = R"sh(bin=$(dirname "$(readlink -f "$(command -v java)")") &&
      "$bin/jimage" extract --dir "$JMEM_TEST_FOLDER" --include 'regex:/java.base/.*' "$bin/../lib/modules")sh";
  std::map<std::string, std::string, std::less<>> files;
  if (std::system(kExtract) != 0) return files;  // NOLINT(concurrency-mt-unsafe,cert-env33-c)
  const fs::path module = folder / "java.base";
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(module)) {
    if (entry.path().extension() != ".class" || entry.path().stem() == "module-info") continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    files[binary_name(entry.path().lexically_relative(module).replace_extension().string())] = std::move(bytes).str();
  }
  fs::remove_all(folder);
  return files;
}

TEST(ClassFiles, AllOfJavaBaseLoadsResolvesAndUnloads) {
  FilesVm vm({.verify_after_collection = true});
  vm.files->by_name = extract_java_base();
  if (vm.files->by_name.empty()) GTEST_SKIP() << "no JDK with jimage is on PATH";
  const MetadataUsage before = vm.runtime->classes().usage();

  // The library's own Object, with its methods, has to precede the runtime's.
  ASSERT_TRUE(vm.files->find_class(vm.thread, vm.loader, "java.lang.Object").ok());
  for (const auto& [name, bytes] : vm.files->by_name) ASSERT_EQ(vm.load(name).error(), Error::kNone) << name;
  EXPECT_EQ(vm.runtime->classes().usage().loaded_classes, before.loaded_classes + vm.files->by_name.size());
  const Class& list = *vm.load("java.util.ArrayList").value();
  EXPECT_TRUE(list.is_subclass_of(*vm.load("java.lang.Iterable").value()));
  EXPECT_TRUE(list.is_cloneable());

  std::size_t fields = 0;
  for (const auto& [name, bytes] : vm.files->by_name) {
    const RuntimePool pool(*vm.load(name).value());
    for (std::size_t i = 0; i < pool.size(); ++i) {
      if (pool.tag(i) == Tag::field_ref) {
        ASSERT_EQ(pool.resolve_field(vm.thread, i).error(), Error::kNone) << name << " #" << i;
        ++fields;
      } else if (name.starts_with("java.util.Hash") && pool.tag(i) == Tag::interface_method_ref) {
        ASSERT_EQ(pool.resolve_method(vm.thread, i).error(), Error::kNone) << name << " #" << i;
      }
    }
  }
  EXPECT_GT(fields, 10'000);

  vm.held = kNull;
  vm.collect_full();
  EXPECT_EQ(vm.runtime->classes().usage().committed_bytes, before.committed_bytes);
  EXPECT_EQ(vm.runtime->classes().usage().loaded_classes, before.loaded_classes);
}

}  // namespace
}  // namespace jmem
