/* The Boehm-Demers-Weiser collector as a plug-in. It never moves an object, and takes any word in the roots, the C
 * stack, static data or a scanned object for a pointer. Primitive arrays alone are not scanned. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "objects.h"

static uint64_t max_heap_bytes;

static const char* start(const jmc_options* options) {
  GC_set_all_interior_pointers(0);
  GC_INIT();
  GC_set_warn_proc(GC_ignore_warn_proc);
  max_heap_bytes = options->max_heap_bytes;
  GC_set_max_heap_size(max_heap_bytes);
  GC_add_roots((void*)options->roots, (void*)(options->roots + options->root_count));
  boehm_start_references();
  const size_t present = GC_get_heap_size();
  const int is_ready = options->initial_heap_bytes <= present || GC_expand_hp(options->initial_heap_bytes - present);
  return is_ready ? NULL : "the heap cannot be given its initial size";
}

static const jmc_class* define_class(const jmc_class_spec* spec) {
  jmc_class* type = malloc(sizeof *type);
  *type = (jmc_class){*spec, spec->is_array ? jmc_size_of(spec->element_kind) : sizeof(uint64_t)};
  type->spec.fields = NULL;
  return type;
}

/* References point at an object's start, so a stray word that points far into a big one need not keep it. */
static jmc_ref try_allocate(size_t bytes, int is_scanned) {
  return is_scanned ? GC_malloc_ignore_off_page(bytes) : GC_malloc_atomic_ignore_off_page(bytes);
}

static jmc_status new_array(const jmc_class* type, int32_t length, jmc_ref* result) {
  if (length < 0) {
    return JMC_NEGATIVE_ARRAY_SIZE;
  }
  const size_t part_bytes = type->spec.strength == JMC_STRONG ? 0 : sizeof(reference_part);
  const size_t bytes = sizeof(struct jmc_object) + length * type->cell_bytes + part_bytes;
  const int is_scanned = !type->spec.is_array || type->spec.element_kind == JMC_REFERENCE;
  jmc_ref object = try_allocate(bytes, is_scanned);
  if (!object) {
    /* At its limit the collector may refuse without collecting. GC_set_max_retries does not cure that, because one
     * refusal uses the retries up for the requests after it. */
    GC_gcollect();
    object = try_allocate(bytes, is_scanned);
  }
  if (!object) {
    return JMC_OUT_OF_MEMORY;
  }
  if (!is_scanned) {
    memset(object, 0, bytes);
  }
  object->type = type;
  object->length = length;
  *result = object;
  return JMC_OK;
}

jmc_status boehm_new_instance(const jmc_class* type, jmc_ref* result) {
  return new_array(type, type->spec.field_count, result);
}

static jmc_status new_multi_array(const jmc_class* type, const int32_t* lengths, int32_t rank, jmc_ref* result) {
  for (int32_t depth = 0; depth < rank; ++depth) {
    if (lengths[depth] < 0) {
      return JMC_NEGATIVE_ARRAY_SIZE;
    }
  }
  jmc_status status = new_array(type, lengths[0], result);
  for (int32_t i = 0; status == JMC_OK && rank > 1 && i < lengths[0]; ++i) {
    status = new_multi_array(type->spec.component, lengths + 1, rank - 1, &(*result)->cells[i]);
  }
  return status;
}

static jmc_status clone_object(const jmc_ref* root, jmc_ref* result) {
  const struct jmc_object* original = *root;
  if (!original->type->spec.is_cloneable) {
    return JMC_CLONE_NOT_SUPPORTED;
  }
  const jmc_status status = new_array(original->type, original->length, result);
  if (status == JMC_OK) {
    memcpy((void*)(*result)->cells, (const void*)original->cells, original->length * original->type->cell_bytes);
  }
  return status;
}

static void copy_references(jmc_ref source, int32_t source_start, jmc_ref destination, int32_t first, int32_t count) {
  memmove((void*)(destination->cells + first), (void*)(source->cells + source_start), count * sizeof(jmc_ref));
}

static const jmc_class* class_of(jmc_ref object) { return object->type; }
static int32_t array_length(jmc_ref array) { return array->length; }
static void* primitive_at(jmc_ref object, int32_t i) { return (char*)object->cells + i * object->type->cell_bytes; }
static jmc_ref get_reference(jmc_ref object, int32_t index) { return object->cells[index]; }
static void put_reference(jmc_ref object, int32_t index, jmc_ref value) { object->cells[index] = value; }
static int32_t identity_hash(jmc_ref object) { return (int32_t)((uintptr_t)object >> 4 & INT32_MAX); }
static uint64_t collection_count(void) { return GC_get_gc_no(); }

static jmc_usage heap_usage(void) {
  return (jmc_usage){GC_get_heap_size() - GC_get_free_bytes(), GC_get_heap_size(), max_heap_bytes};
}

const jmc_plugin* jmemcheck_plugin(void) {
  static char name[32];
  static jmc_plugin plugin = {
      .version = JMC_VERSION,
      .size = sizeof(jmc_plugin),
      .name = name,
      .start = start,
      .define_class = define_class,
      .new_instance = boehm_new_instance,
      .new_array = new_array,
      .class_of = class_of,
      .array_length = array_length,
      .primitive_at = primitive_at,
      .get_reference = get_reference,
      .put_reference = put_reference,
      .collect = GC_gcollect,
      .collection_count = collection_count,
      .flags = JMC_HEAP_LIMIT,
      .new_multi_array = new_multi_array,
      .clone = clone_object,
      .identity_hash = identity_hash,
      .copy_references = copy_references,
      .heap_usage = heap_usage,
      /* Every size of small object has blocks of its own, so a small heap is soon all partly used blocks. */
      .least_heap_bytes = 4 << 20,
      .stale_pointers = 4,
  };
  boehm_offer_references(&plugin);
  const unsigned version = GC_get_version();
  snprintf(name, sizeof name, "Boehm GC %u.%u.%u", version >> 16, version >> 8 & 0xff, version & 0xff);
  return &plugin;
}
