// Leaks through a static variable until the heap is full, and leaves heap dumps to study:
//
//   jmem_leak_example REQUESTED.hprof -Xmx8m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=EXHAUSTED.hprof
#include <vector>

#include "jmem/jmem.hpp"

namespace {

// Adds sessions until `count` are there or the heap is full.
void leak(jmem::Thread& thread, const jmem::Class& session, int count) {
  const jmem::Class& bytes = *thread.runtime().classes().array_of(jmem::Kind::kByte).value();
  for (int i = 0; i < count; ++i) {
    const jmem::Result<jmem::Ref> made = thread.new_instance(session);
    if (!made.ok()) return;
    const jmem::Local newest(thread, made.value());
    thread.set<jmem::Ref>(newest, session.field(0), jmem::get_static<jmem::Ref>(session.statics()[0]));
    jmem::set_static<jmem::Ref>(session.statics()[0], newest);
    const jmem::Result<jmem::Ref> buffer = thread.new_array(bytes, i % 1000 == 0 ? 100'000 : 100);
    if (!buffer.ok()) return;
    thread.set<jmem::Ref>(newest, session.field(1), buffer.value());
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const std::vector<std::string_view> flags(argv + 2, argv + argc);
  const auto runtime = jmem::Runtime::create(jmem::with_flags({}, flags).value()).value();
  const jmem::Kind fields[] = {jmem::Kind::kReference, jmem::Kind::kReference};
  const jmem::MemberName names[] = {{"older", "Lp/Session;"}, {"buffer", "[B"}};
  const jmem::StaticDefinition statics[] = {{jmem::Kind::kReference, {"NEWEST", "Lp/Session;"}}};
  const jmem::Class& session =
      *runtime->classes()
           .define({.name = "p.Session", .fields = fields, .statics = statics, .field_names = names})
           .value();

  jmem::Thread thread(*runtime);
  leak(thread, session, 1000);
  const auto requested = jmem::dump_heap(thread, argv[1]);
  if (!requested.ok()) fmt::print(stderr, "{}\n", requested.error());
  leak(thread, session, INT32_MAX);
  return requested.ok() ? 0 : 1;
}
