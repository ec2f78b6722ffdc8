/* The interface through which jmemcheck checks a memory manager. C99 and C++; nothing needs to be linked.
 *
 * A plug-in is a shared object that defines jmemcheck_plugin(). `jmemcheck run --target plugin:FILE.so` checks it.
 *
 * Lifetime: every case has a process of its own, which loads the plug-in, calls start() once and ends without notice.
 * So state may be global, and nothing needs to be freed. All calls come from that process's first thread.
 *
 * Collection: objects may move or be freed only during the calls marked "May collect". Across those, the suite keeps
 * references nowhere but in the roots. Between them it reads and writes the roots directly, without a barrier.
 *
 * Arguments are valid unless a comment says otherwise: objects are not null, indices are in range, and kinds match.
 *
 * Growth: members are only ever added at the end of a struct, and zero always means "absent", so a compiled plug-in
 * keeps working. JMC_VERSION changes only if that rule has to be broken.
 */
#ifndef JMEMCHECK_PLUGIN_H
#define JMEMCHECK_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JMC_VERSION 1

/* The plug-in defines these two structs, or casts. The suite only compares the pointers: NULL is the null reference,
 * and at any one time an object has exactly one jmc_ref. A class never moves. */
typedef struct jmc_object* jmc_ref;
typedef struct jmc_class jmc_class;

/* What a field or an element holds. */
typedef uint8_t jmc_kind;
enum { JMC_BOOLEAN, JMC_BYTE, JMC_CHAR, JMC_SHORT, JMC_INT, JMC_LONG, JMC_FLOAT, JMC_DOUBLE, JMC_REFERENCE };

/* The bytes of a primitive at primitive_at(), and of a jmc_ref. */
static inline size_t jmc_size_of(jmc_kind kind) {
  static const uint8_t bytes[] = {1, 1, 2, 2, 4, 8, 4, 8, sizeof(jmc_ref)};
  return bytes[kind];
}

/* How an instance holds its referent. JMC_STRONG is for the classes that are not references, and have none. */
typedef uint8_t jmc_strength;
enum { JMC_STRONG, JMC_SOFT, JMC_WEAK, JMC_PHANTOM };

/* Success, or the throwable that a JVM would raise. */
typedef int32_t jmc_status;
enum { JMC_OK, JMC_OUT_OF_MEMORY, JMC_NEGATIVE_ARRAY_SIZE, JMC_CLONE_NOT_SUPPORTED };

typedef struct jmc_options {
  /* As -Xmx and -Xms. A request may be refused only if, with it, more than a third of max_heap_bytes is live. That
   * also binds a plug-in without JMC_HEAP_LIMIT, which is free to use more. */
  uint64_t max_heap_bytes;
  uint64_t initial_heap_bytes;
  /* The only roots, all NULL at first. They stay at this address. A moving collector updates them in place. */
  jmc_ref* roots;
  size_t root_count;
} jmc_options;

/* Valid during define_class() only. */
typedef struct jmc_class_spec {
  uint8_t is_array;
  uint8_t is_cloneable; /* by itself or by inheritance; every array is */

  jmc_kind element_kind;
  const jmc_class* component; /* the class of the elements in an array of arrays, and otherwise NULL */

  const jmc_class* superclass; /* NULL for Object */
  const jmc_kind* fields;      /* inherited ones first; a field's index is its position here */
  int32_t field_count;

  /* A reference has ordinary fields too. Its referent and its queue are not among them: make room for those. */
  jmc_strength strength;
} jmc_class_spec;

/* As java.lang.management.MemoryUsage. */
typedef struct jmc_usage {
  uint64_t used_bytes;
  uint64_t committed_bytes;
  uint64_t max_bytes;
} jmc_usage;

/* Object.finalize. It reads and writes objects and roots, and never allocates. Returns nonzero if it has thrown. */
typedef int (*jmc_finaliser)(jmc_ref object, void* context);

enum {
  /* Keeps to max_heap_bytes, and answers JMC_OUT_OF_MEMORY beyond it. */
  JMC_HEAP_LIMIT = 1 << 0,

  /* These three need the functions for references. */

  /* Has soft references. It may clear them as early as weak ones, and must before it answers JMC_OUT_OF_MEMORY. */
  JMC_SOFT_REFERENCES = 1 << 1,
  /* Has phantom references, which it clears only when not even a finaliser can reach the referent. */
  JMC_PHANTOM_REFERENCES = 1 << 2,
  /* By the time that collect() returns, it has cleared the weak references to dead objects. */
  JMC_EXPLICIT_COLLECTION = 1 << 3
};

typedef struct jmc_plugin {
  uint32_t version; /* JMC_VERSION */
  uint32_t size;    /* sizeof(jmc_plugin) */
  const char* name; /* with its release, for the reports */

  /* ---- Required ---- */

  /* Sets up an empty heap. Returns NULL, or the reason why it cannot, which ends the run. */
  const char* (*start)(const jmc_options* options);

  /* Never fails. May collect. */
  const jmc_class* (*define_class)(const jmc_class_spec* spec);

  /* These put a zeroed object in `*result`, which is a root and NULL on entry. `length` may be any int32_t, negative
   * or huge. May collect. */
  jmc_status (*new_instance)(const jmc_class* type, jmc_ref* result);
  jmc_status (*new_array)(const jmc_class* type, int32_t length, jmc_ref* result);

  const jmc_class* (*class_of)(jmc_ref object);
  int32_t (*array_length)(jmc_ref array);

  /* The address of a primitive field, or with index 0 of the elements of a primitive array that is not empty. The
   * suite reads and writes there until the next call that may collect. Elements are contiguous and aligned. */
  void* (*primitive_at)(jmc_ref object, int32_t index);

  /* A reference field or element, with whatever barriers the collector needs. */
  jmc_ref (*get_reference)(jmc_ref object, int32_t index);
  void (*put_reference)(jmc_ref object, int32_t index, jmc_ref value);

  /* A full collection, as System.gc(). May collect. */
  void (*collect)(void);
  /* How many collections of any kind have finished. */
  uint64_t (*collection_count)(void);

  /* ---- Optional: requirements that need what is left zero are reported as unsupported ---- */

  uint64_t flags; /* JMC_HEAP_LIMIT and the others above */

  /* multianewarray, with `rank` lengths from the outermost in. `rank` is at least 1 and at most the dimensions of
   * `type`; any length may be negative. `*result` is as above, and may hold the unfinished array. May collect. */
  jmc_status (*new_multi_array)(const jmc_class* type, const int32_t* lengths, int32_t rank, jmc_ref* result);

  /* Object.clone, also of a class that is not cloneable. `original` and `result` are roots. May collect. */
  jmc_status (*clone)(const jmc_ref* original, jmc_ref* result);

  int32_t (*identity_hash)(jmc_ref object);

  /* The cheapest collection. Without it, collect() is called in its place. May collect. */
  void (*collect_young)(void);

  /* System.arraycopy between reference arrays of one class, which may be the same array. `count` may be 0. Without it,
   * the suite copies with get_reference() and put_reference(). */
  void (*copy_references)(jmc_ref source, int32_t source_start, jmc_ref destination, int32_t start, int32_t count);

  /* Right after start(), about initial_heap_bytes should be committed. Needs JMC_HEAP_LIMIT. */
  jmc_usage (*heap_usage)(void);

  /* ---- Optional: weak references and queues, as in java.lang.ref. Give all five or none. ----
   *
   * A queue is a root that the suite never reads or writes, so it can be the head of a list of references. When the
   * collector clears a reference that is itself reachable, it adds it to its queue. */

  /* As new_instance(), for a class that is not JMC_STRONG. `referent` is a root, which may hold NULL. `queue` is NULL
   * for none. May collect. */
  jmc_status (*new_reference)(const jmc_class* type, const jmc_ref* referent, jmc_ref* queue, jmc_ref* result);
  /* NULL once it is cleared, and always for a phantom reference. */
  jmc_ref (*get_referent)(jmc_ref reference);
  /* Does not enqueue. */
  void (*clear_reference)(jmc_ref reference);
  /* Clears the reference, and adds it to its queue unless it has none or was added before. Returns whether it did. */
  int (*enqueue_reference)(jmc_ref reference);
  /* Takes any reference off the queue, or returns NULL. Once get_referent() has shown that the collector cleared one,
   * it must be there: wait here for a thread that enqueues. */
  jmc_ref (*poll_queue)(jmc_ref* queue);

  /* ---- Optional: finalisers. Give both or neither. They need the functions for references. ---- */

  /* Gives a new instance a finaliser. `object` is a root. When the collector finds the object dead, it clears the soft
   * and weak references to it, and keeps it ready with all that it leads to. May collect. */
  jmc_status (*add_finaliser)(const jmc_ref* object);
  /* Calls `finalise` once on each ready object, in any order, also after one has thrown. The object is then an ordinary
   * one, and may be reachable again. Finalisers run nowhere else. May collect, but not during `finalise`. */
  void (*run_finalisers)(jmc_finaliser finalise, void* context);

  /* ---- Optional: what the suite must allow for ---- */

  /* Cases get heaps of one to four times this. From 256 KiB to 1 GiB; 1 MiB if zero. */
  uint64_t least_heap_bytes;
  /* How much of the heap the plug-in needs for itself. At most a sixth of least_heap_bytes. */
  uint64_t own_heap_bytes;
  /* The page or region to which big objects and the limit are rounded up. At most an eighth of least_heap_bytes;
   * 4 KiB if zero. */
  uint64_t granule_bytes;
  /* For a conservative collector: how many dead objects at once, at most 16, it may take for live because a stale word
   * points at them. What they lead to may stay too. Zero for a precise collector. */
  uint64_t stale_pointers;
} jmc_plugin;

/* The one symbol that a plug-in exports. The struct must outlast the call. */
__attribute__((visibility("default"))) const jmc_plugin* jmemcheck_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
