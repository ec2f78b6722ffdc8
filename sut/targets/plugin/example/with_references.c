/* The semi-space example with references, queues, finalisers and a heap that grows. It needs semispace.c beside it.
 *
 * A collection goes from the strongest kind of reachability to the weakest, and the order is all that matters:
 *
 *   1. copy what the roots lead to
 *   2. unless memory is short, copy what soft references lead to
 *   3. clear the soft and weak references whose referents were not copied
 *   4. copy the objects whose finalisers have not run, and what they lead to
 *   5. clear the phantom references whose referents were not copied
 */
#define jmemcheck_plugin semispace_plugin
#include "semispace.c" /* NOLINT(bugprone-suspicious-include) */
#undef jmemcheck_plugin

/* ---- References ---- */

/* The last three fields of a reference. Only `next` is declared as one that the collector follows. */
typedef struct {
  jmc_ref referent;
  jmc_ref* queue; /* NULL once it has been enqueued */
  jmc_ref next;
} reference_part;

static const jmc_class* define_with_strength(const jmc_class_spec* spec) {
  static const jmc_kind part[] = {JMC_LONG, JMC_LONG, JMC_REFERENCE};
  const int32_t count = spec->field_count + (spec->strength == JMC_STRONG ? 0 : 3);
  jmc_class* type = malloc(sizeof *type + count + 1);
  *type = (jmc_class){spec->is_array, spec->is_cloneable, spec->element_kind, count};
  for (int32_t i = 0; i < count; ++i) {
    type->fields[i] = i < spec->field_count ? spec->fields[i] : part[i - spec->field_count];
  }
  type->fields[count] = spec->strength;
  return type;
}

static jmc_strength strength_of(jmc_ref object) { return object->type->fields[object->type->field_count]; }
static reference_part* part_of(jmc_ref reference) { return address_of(reference, reference->length - 3); }

static jmc_ref get_referent(jmc_ref reference) {
  return strength_of(reference) == JMC_PHANTOM ? NULL : part_of(reference)->referent;
}

static void clear_reference(jmc_ref reference) { part_of(reference)->referent = NULL; }

static int enqueue_reference(jmc_ref reference) {
  reference_part* part = part_of(reference);
  part->referent = NULL;
  if (!part->queue) {
    return 0;
  }
  part->next = *part->queue;
  *part->queue = reference;
  part->queue = NULL;
  return 1;
}

static jmc_ref poll_queue(jmc_ref* queue) {
  jmc_ref reference = *queue;
  if (reference) {
    *queue = part_of(reference)->next;
    part_of(reference)->next = NULL;
  }
  return reference;
}

/* ---- Finalisers ---- */

typedef struct finalisable {
  jmc_ref object;
  int is_ready;
  struct finalisable* next;
} finalisable;

static finalisable* finalisables;

static jmc_status add_finaliser(const jmc_ref* object) {
  finalisable* entry = malloc(sizeof *entry);
  *entry = (finalisable){*object, 0, finalisables};
  finalisables = entry;
  return JMC_OK;
}

static void run_finalisers(jmc_finaliser finalise, void* context) {
  for (finalisable** place = &finalisables; *place;) {
    finalisable* entry = *place;
    if (entry->is_ready) {
      *place = entry->next;
      finalise(entry->object, context);
      free(entry);
    } else {
      place = &entry->next;
    }
  }
}

/* ---- Collection ---- */

static jmc_ref after(jmc_ref object) { return (jmc_ref)((char*)object + bytes_for(object->type, object->length)); }
static int is_in_old_half(jmc_ref object) { return (uintptr_t)object - (uintptr_t)spare < options.max_heap_bytes / 2; }

/* Goes on copying. The fields of the copies before `unscanned` are up to date. */
static void follow(const char* unscanned, int follows_soft) {
  for (jmc_ref object = (jmc_ref)current; (char*)object < top; object = after(object)) {
    if ((char*)object >= unscanned) {
      evacuate_referents(object);
    }
    if (follows_soft && strength_of(object) == JMC_SOFT) {
      evacuate(part_of(object)->referent);
    }
  }
}

/* Updates or clears each copied reference of at least this strength, unless that has been done. */
static void settle(jmc_strength weakest) {
  for (jmc_ref object = (jmc_ref)current; (char*)object < top; object = after(object)) {
    const jmc_strength strength = strength_of(object);
    if (strength != JMC_STRONG && strength <= weakest && is_in_old_half(part_of(object)->referent)) {
      reference_part* part = part_of(object);
      part->referent = part->referent->copy;
      if (!part->referent) {
        enqueue_reference(object);
      }
    }
  }
}

static void keep_finalisables(void) {
  const char* unscanned = top;
  for (finalisable* entry = finalisables; entry; entry = entry->next) {
    entry->is_ready |= !entry->object->copy;
    entry->object = evacuate(entry->object);
  }
  follow(unscanned, 0);
}

static void collect_in_order(int keeps_soft) {
  collect();
  follow(top, keeps_soft);
  settle(JMC_WEAK);
  keep_finalisables();
  settle(JMC_PHANTOM);
}

static void collect_gently(void) { collect_in_order(1); }

/* ---- Allocation ---- */

/* Both halves are reserved in full, and only `half_bytes` of each are ever touched. */
static const char* start_small(const jmc_options* given) {
  const char* refusal = start(given);
  half_bytes = options.initial_heap_bytes / 2;
  return refusal;
}

static jmc_usage heap_usage(void) { return (jmc_usage){top - current, 2 * half_bytes, options.max_heap_bytes}; }

/* After this, semispace.c has no need to collect by itself. */
static int make_room(const jmc_class* type, int32_t length) {
  const uint64_t bytes = length < 0 ? 0 : bytes_for(type, length);
  for (int keeps_soft = 1; keeps_soft >= 0 && !fits(bytes); --keeps_soft) {
    collect_in_order(keeps_soft);
    const uint64_t wanted = 2 * (top - current + bytes);
    if (wanted > half_bytes) {
      half_bytes = wanted < options.max_heap_bytes / 2 ? wanted : options.max_heap_bytes / 2;
    }
  }
  return fits(bytes);
}

static jmc_status create_array(const jmc_class* type, int32_t length, jmc_ref* result) {
  return make_room(type, length) ? allocate(type, length, result) : JMC_OUT_OF_MEMORY;
}

static jmc_status create_instance(const jmc_class* type, jmc_ref* result) {
  return create_array(type, type->field_count, result);
}

static jmc_status create_clone(const jmc_ref* original, jmc_ref* result) {
  const jmc_class* type = (*original)->type;
  return !type->is_cloneable || make_room(type, (*original)->length) ? clone_object(original, result)
                                                                     : JMC_OUT_OF_MEMORY;
}

static jmc_status new_reference(const jmc_class* type, const jmc_ref* referent, jmc_ref* queue, jmc_ref* result) {
  const jmc_status status = create_instance(type, result);
  if (status == JMC_OK) {
    *part_of(*result) = (reference_part){*referent, queue, NULL};
  }
  return status;
}

__attribute__((visibility("default"))) const jmc_plugin* jmemcheck_plugin(void) {
  static jmc_plugin plugin;
  plugin = *semispace_plugin();
  plugin.name = "semi-space example with references";
  plugin.start = start_small;
  plugin.define_class = define_with_strength;
  plugin.new_instance = create_instance;
  plugin.new_array = create_array;
  plugin.clone = create_clone;
  plugin.collect = collect_gently;

  plugin.flags |= JMC_SOFT_REFERENCES | JMC_PHANTOM_REFERENCES | JMC_EXPLICIT_COLLECTION;
  plugin.new_reference = new_reference;
  plugin.get_referent = get_referent;
  plugin.clear_reference = clear_reference;
  plugin.enqueue_reference = enqueue_reference;
  plugin.poll_queue = poll_queue;
  plugin.add_finaliser = add_finaliser;
  plugin.run_finalisers = run_finalisers;
  plugin.heap_usage = heap_usage;
  return &plugin;
}
