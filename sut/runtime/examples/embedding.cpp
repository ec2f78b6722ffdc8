// Builds a linked list until the heap is full, lets go of it, and carries on.
#include <cstdint>
#include <cstdio>

#include "jmem/jmem.hpp"

int main() {
  auto created = jmem::Runtime::create({.max_heap_bytes = 4 * jmem::kMiB});
  if (!created.ok()) {
    fmt::print(stderr, "{}\n", created.error());
    return 1;
  }
  jmem::Runtime& runtime = *created.value();

  // class Node { Node next; int value; }
  const jmem::Kind fields[] = {jmem::Kind::kReference, jmem::Kind::kInt};
  const jmem::Class& node_class = *runtime.classes().define({.name = "Node", .fields = fields}).value();
  const jmem::Field next = node_class.field(0);
  const jmem::Field value = node_class.field(1);

  jmem::Thread thread(runtime);
  jmem::Local head(thread);  // a root: it keeps the list alive and follows it when it moves
  for (std::int32_t count = 0;; ++count) {
    const jmem::Result<jmem::Ref> node = thread.new_instance(node_class);
    if (!node.ok()) {
      const jmem::ErrorText error = jmem::describe(node.error());
      fmt::print("{}: {}, after {} nodes\n", error.throwable, error.message, count);
      break;
    }
    thread.set<jmem::Ref>(node.value(), next, head);
    thread.set<std::int32_t>(node.value(), value, count);
    head = node.value();
  }

  head = jmem::kNull;
  const bool recovered = thread.new_instance(node_class).ok();
  fmt::print("{} bytes in use after {} full collections\n", runtime.heap_usage().used_bytes(),
             runtime.collection_counts().full);
  return recovered ? 0 : 1;
}
