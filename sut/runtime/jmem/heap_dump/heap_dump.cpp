#include "jmem/heap_dump/heap_dump.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <unordered_map>
#include <unordered_set>

#include "jmem/classes/statics.hpp"
#include "jmem/direct/direct_buffer.hpp"
#include "jmem/heap_dump/hprof_output.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {
namespace {

using Id = std::uint64_t;
using Tag = HprofOutput::Tag;
constexpr std::size_t kIdBytes = HprofOutput::kIdBytes;

enum ItemTag : std::uint8_t {
  kSystemClassRoot = 0x05,
  kClass = 0x20,
  kInstance = 0x21,
  kObjectArray = 0x22,
  kPrimitiveArray = 0x23,
  kUnknownRoot = 0xFF,
};

// The serial number of the one stack trace, which is empty: allocation sites are not recorded.
constexpr std::uint32_t kNoTrace = 1;

std::uint8_t type_code(Kind kind) {
  constexpr std::uint8_t kCodes[] = {4, 8, 5, 9, 10, 11, 6, 7, 2};
  return kCodes[static_cast<std::size_t>(kind)];
}

std::size_t value_bytes(Kind kind) { return kind == Kind::kReference ? kIdBytes : size_bytes(kind); }

// An object's id is its address, and a class's lies beyond every address.
Id id_of(const Class* type) {
  constexpr Id kFirstClassId = Id{1} << 40;
  return type == nullptr ? 0 : kFirstClassId + kWordBytes * static_cast<Id>(type->prototype().class_id);
}

class Dump {
 public:
  Dump(RuntimeParts& parts, HprofOutput& out) : parts_(parts), memory_(parts.heap.objects()), out_(out) {}

  void write() {
    const std::vector<const Class*> classes = parts_.classes.loaded_classes();
    out_.begin_record(Tag::kStackTrace, 12);
    out_.number(kNoTrace, 4);
    out_.number(0, 8);
    // Readers want the names before the heap.
    for (const Class* type : classes) write_names(*type);
    for (const Class* type : classes) write_class(*type);
    write_roots(classes);
    Heap& heap = parts_.heap;
    for (const Space* space : {&heap.large(), &heap.old()}) {
      if (JMEM_PLANTED(parts_.config, kDumpWithoutLarge) && space == &heap.large()) continue;
      heap.for_each_object(*space, [&](Ref object) {
        const Class& type = *memory_.layout(object).owner;
        if (JMEM_PLANTED(parts_.config, kDumpWithoutBuffers) && parts_.buffer_class.is(type)) return;
        if (JMEM_PLANTED(parts_.config, kDumpWithContents) && parts_.buffer_class.is(type)) {
          const std::byte* const fields = memory_.address(object);
          const std::string_view contents(
              load<const char*>(fields + type.field(DirectBuffer::kAddress).offset_bytes),
              load<std::uint32_t>(fields + type.field(DirectBuffer::kCapacity).offset_bytes));
          begin_item(kPrimitiveArray, id_of_object(object) + 1, 5 + contents.size());
          out_.number(contents.size(), 4);
          out_.number(type_code(Kind::kByte), 1);
          out_.text(contents);
        }
        type.is_array() ? write_array(object, type) : write_instance(object, type);
      });
    }
  }

 private:
  Id id_of_object(Ref object) const { return word_index(memory_.locate(object)) * kWordBytes; }

  // Writes the string if it is new.
  Id name(std::string_view text) {
    const auto [entry, is_new] = names_.try_emplace(std::string(text), names_.size() + 1);
    if (is_new) {
      out_.begin_record(Tag::kString, kIdBytes + text.size());
      out_.id(entry->second);
      out_.text(text);
    }
    return entry->second;
  }
  Id field_name(const Class& type, std::size_t position) {
    return type.field_names().empty() ? name(fmt::format("f{}", position)) : name(type.field_names()[position].name);
  }
  Id static_name(const Class& type, std::size_t position) {
    const std::string_view given = type.statics()[position].name.name;
    return given.empty() ? name(fmt::format("s{}", position)) : name(given);
  }

  void write_names(const Class& type) {
    for (std::size_t i = 0; i < type.declared_fields().size(); ++i) field_name(type, i);
    for (std::size_t i = 0; i < type.statics().size(); ++i) static_name(type, i);
    std::string internal_name(type.name());
    std::ranges::replace(internal_name, '.', '/');
    const Id class_name = name(internal_name);
    out_.begin_record(Tag::kLoadClass, 8 + 2 * kIdBytes);
    out_.number(static_cast<std::uint32_t>(type.prototype().class_id), 4);
    out_.id(id_of(&type));
    out_.number(kNoTrace, 4);
    out_.id(class_name);
  }

  // `rest_bytes` must follow.
  void begin_item(ItemTag tag, Id id, std::size_t rest_bytes) {
    const bool has_trace = tag >= kClass && tag <= kPrimitiveArray;
    out_.begin_heap_item(1 + kIdBytes + (has_trace ? 4 : 0) + rest_bytes);
    out_.number(tag, 1);
    out_.id(id);
    if (has_trace) out_.number(kNoTrace, 4);
  }

  template <typename Stored>
  static Stored load(const void* address) {
    Stored value;
    std::memcpy(static_cast<void*>(&value), address, sizeof value);
    return value;
  }

  void write_value(Kind kind, const void* address) {
    if (kind == Kind::kReference) return out_.id(id_of_object(load<Ref>(address)));
    switch (size_bytes(kind)) {
      case 1:
        return out_.number(load<std::uint8_t>(address), 1);
      case 2:
        return out_.number(load<std::uint16_t>(address), 2);
      case 4:
        return out_.number(load<std::uint32_t>(address), 4);
      default:
        return out_.number(load<std::uint64_t>(address), 8);
    }
  }

  static std::size_t values_bytes(const Class& type) {
    std::size_t total_bytes = 0;
    for (const Class* owner = &type; owner != nullptr; owner = owner->superclass()) {
      for (const Field field : owner->declared_fields()) total_bytes += value_bytes(field.kind);
    }
    return total_bytes;
  }

  void write_class(const Class& type) {
    std::size_t rest_bytes = 6 * kIdBytes + 10 + (kIdBytes + 1) * type.declared_fields().size();
    for (const StaticField& field : type.statics()) rest_bytes += kIdBytes + 1 + value_bytes(field.kind);
    begin_item(kClass, id_of(&type), rest_bytes);
    out_.id(id_of(type.superclass()));
    out_.id(id_of_object(type.loader().object()));
    // Signers, protection domain and two reserved ids.
    for (int i = 0; i < 4; ++i) out_.id(0);
    out_.number(values_bytes(type), 4);
    out_.number(0, 2);
    out_.number(type.statics().size(), 2);
    for (std::size_t i = 0; const StaticField& field : type.statics()) {
      out_.id(static_name(type, i++));
      out_.number(type_code(field.kind), 1);
      write_value(field.kind, field.address);
    }
    out_.number(type.declared_fields().size(), 2);
    for (std::size_t i = 0; const Field field : type.declared_fields()) {
      out_.id(field_name(type, i++));
      out_.number(type_code(field.kind), 1);
    }
  }

  // A static variable is shown as part of its class, so that a reader can name it.
  void write_roots(const std::vector<const Class*>& classes) {
    std::unordered_set<const void*> statics;
    for (const Class* type : classes) {
      if (type->loader().is_bootstrap() || type->loader().is_pinned()) begin_item(kSystemClassRoot, id_of(type), 0);
      for (const StaticField& field : type->statics()) statics.insert(field.address);
    }
    parts_.roots.visit_strong(SlotFunction(CollectionKind::kFull, parts_.heap, [&](Ref& slot) {
      if (slot != kNull && !statics.contains(&slot)) begin_item(kUnknownRoot, id_of_object(slot), 0);
    }));
  }

  void write_instance(Ref object, const Class& type) {
    const std::size_t size_bytes = values_bytes(type);
    begin_item(kInstance, id_of_object(object), kIdBytes + 4 + size_bytes);
    out_.id(id_of(&type));
    out_.number(size_bytes, 4);
    const auto write_field = [&](Field field) {
      write_value(field.kind, memory_.address(object) + field.offset_bytes);
    };
    if (JMEM_PLANTED(parts_.config, kDumpFieldOrder)) {
      for (std::size_t i = 0; i < type.field_count(); ++i) write_field(type.field(i));
      return;
    }
    for (const Class* owner = &type; owner != nullptr; owner = owner->superclass()) {
      std::ranges::for_each(owner->declared_fields(), write_field);
    }
  }

  // As in HotSpot, an array is cut where its record would pass the 32 bits of a length.
  void write_array(Ref array, const Class& type) {
    constexpr std::size_t kMostValuesBytes = UINT32_MAX - 64;
    const Kind kind = type.element_kind();
    const bool of_references = kind == Kind::kReference;
    const std::size_t length = std::min<std::size_t>(memory_.length(array), kMostValuesBytes / value_bytes(kind));
    begin_item(of_references ? kObjectArray : kPrimitiveArray, id_of_object(array),
               4 + (of_references ? kIdBytes : 1) + length * value_bytes(kind));
    out_.number(length, 4);
    of_references ? out_.id(id_of(&type)) : out_.number(type_code(kind), 1);
    const std::byte* const elements = memory_.address(array) + type.layout().base_bytes;
    if (size_bytes(kind) == 1) return out_.text({reinterpret_cast<const char*>(elements), length});
    for (std::size_t i = 0; i < length; ++i) write_value(kind, elements + i * size_bytes(kind));
  }

  RuntimeParts& parts_;
  const ObjectMemory memory_;
  HprofOutput& out_;
  std::unordered_map<std::string, Id> names_;
};

std::string file_for(const std::string& path) {
  struct stat status{};
  const bool is_folder = stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  return path.empty() || is_folder ? fmt::format("{}{}java_pid{}.hprof", path, is_folder ? "/" : "", getpid()) : path;
}

// Returns an errno, or 0.
int write_to_empty_file(Thread& thread, int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return errno;
  if (status.st_size > 0) return EEXIST;
  RuntimeParts& parts = thread.runtime().parts();
  HprofOutput out(descriptor);
  parts.collector.with_live_heap(thread, [&] { Dump(parts, out).write(); });
  return out.finish();
}

}  // namespace

Result<DumpFile, std::string> dump_heap(Thread& thread, const std::string& path) {
  const std::string file = file_for(path);
  // A heap may hold secrets, so only its owner may read the dump.
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  int error = descriptor < 0 ? errno : write_to_empty_file(thread, descriptor);
  if (descriptor >= 0 && close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0) return DumpFile{file};
  return fmt::format("cannot write the heap dump {}: {}", file, std::generic_category().message(error));
}

void dump_heap_if_first_exhaustion(Thread& thread) {
  RuntimeParts& parts = thread.runtime().parts();
  if (!parts.config.dump_heap_on_exhaustion || parts.has_been_exhausted.exchange(true)) return;
  const Result<DumpFile, std::string> dump = dump_heap(thread, parts.config.heap_dump_path);
  if (!dump.ok()) fmt::print(stderr, "{}\n", dump.error());
}

}  // namespace jmem
