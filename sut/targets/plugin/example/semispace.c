/* A semi-space collector as a jmemcheck plug-in, to be copied and changed.
 *
 *   cc -shared -fPIC -O2 -I PREFIX/include semispace.c -o semispace.so
 *   jmemcheck run --target plugin:semispace.so
 *
 * Objects are allocated side by side in one half of the heap. When it is full, those that the roots lead to are copied
 * to the other half, breadth first, and the halves change roles.
 */
#include <jmemcheck/plugin.h>
#include <stdlib.h>
#include <string.h>

struct jmc_class {
  int is_array;
  int is_cloneable;
  jmc_kind element_kind;
  int32_t field_count;
  jmc_kind fields[];
};

/* The header. Fields follow it, eight bytes each, or else packed elements. */
struct jmc_object {
  const jmc_class* type;
  jmc_ref copy;   /* where the object has gone, during a collection */
  int32_t length; /* how many elements or fields */
  int32_t hash;   /* 0 until it is asked for */
};

static jmc_options options;
static size_t half_bytes;
static char* current; /* the half in use; objects lie between here and `top` */
static char* top;
static char* spare;
static uint64_t collections;
static int32_t last_hash;

static const char* start(const jmc_options* given) {
  options = *given;
  half_bytes = options.max_heap_bytes / 2;
  top = current = malloc(half_bytes);
  spare = malloc(half_bytes);
  return current && spare ? NULL : "there is no memory for the two halves";
}

static const jmc_class* define_class(const jmc_class_spec* spec) {
  jmc_class* type = malloc(sizeof *type + spec->field_count);
  *type = (jmc_class){spec->is_array, spec->is_cloneable, spec->element_kind, spec->field_count};
  for (int32_t i = 0; i < spec->field_count; ++i) {
    type->fields[i] = spec->fields[i];
  }
  return type;
}

/* ---- Layout ---- */

static size_t stride_of(const jmc_class* type) { return type->is_array ? jmc_size_of(type->element_kind) : 8; }

/* In 64 bits, because 2^31 elements of eight bytes overflow 32. */
static uint64_t bytes_for(const jmc_class* type, int32_t length) {
  return (sizeof(struct jmc_object) + (uint64_t)length * stride_of(type) + 7) / 8 * 8;
}

static void* address_of(jmc_ref object, int32_t index) { return (char*)(object + 1) + index * stride_of(object->type); }
static const jmc_class* class_of(jmc_ref object) { return object->type; }
static int32_t array_length(jmc_ref array) { return array->length; }
static jmc_ref get_reference(jmc_ref object, int32_t index) { return *(jmc_ref*)address_of(object, index); }

/* A generational collector would have its write barrier here. */
static void put_reference(jmc_ref object, int32_t index, jmc_ref value) {
  *(jmc_ref*)address_of(object, index) = value;
}

/* ---- Collection ---- */

/* Copies the object unless that has been done, and gives its new address. */
static jmc_ref evacuate(jmc_ref object) {
  if (object && !object->copy) {
    const uint64_t bytes = bytes_for(object->type, object->length);
    object->copy = memcpy(top, object, bytes);
    top += bytes;
  }
  return object ? object->copy : NULL;
}

static void evacuate_referents(jmc_ref object) {
  const jmc_class* type = object->type;
  if (type->is_array && type->element_kind != JMC_REFERENCE) {
    return;
  }
  for (int32_t i = 0; i < object->length; ++i) {
    if (type->is_array || type->fields[i] == JMC_REFERENCE) {
      put_reference(object, i, evacuate(get_reference(object, i)));
    }
  }
}

static void collect(void) {
  top = spare;
  spare = current;
  current = top;
  for (size_t i = 0; i < options.root_count; ++i) {
    options.roots[i] = evacuate(options.roots[i]);
  }
  /* The copies between `scan` and `top` still point into the old half. */
  for (char* scan = current; scan < top;) {
    jmc_ref object = (jmc_ref)scan;
    evacuate_referents(object);
    scan += bytes_for(object->type, object->length);
  }
  ++collections;
}

static uint64_t collection_count(void) { return collections; }

/* ---- Allocation ---- */

static int fits(uint64_t bytes) { return bytes <= half_bytes - (size_t)(top - current); }

static jmc_status allocate(const jmc_class* type, int32_t length, jmc_ref* result) {
  if (length < 0) {
    return JMC_NEGATIVE_ARRAY_SIZE;
  }
  const uint64_t bytes = bytes_for(type, length);
  if (!fits(bytes)) {
    collect();
  }
  if (!fits(bytes)) {
    return JMC_OUT_OF_MEMORY;
  }
  jmc_ref object = (jmc_ref)top;
  top += bytes;
  memset(object, 0, bytes);
  object->type = type;
  object->length = length;
  *result = object;
  return JMC_OK;
}

static jmc_status new_instance(const jmc_class* type, jmc_ref* result) {
  return allocate(type, type->field_count, result);
}

/* ---- Two of the optional functions ---- */

/* allocate() may move the original, so it is read through its root afterwards. */
static jmc_status clone_object(const jmc_ref* original, jmc_ref* result) {
  const jmc_class* type = (*original)->type;
  const int32_t length = (*original)->length;
  const jmc_status status = type->is_cloneable ? allocate(type, length, result) : JMC_CLONE_NOT_SUPPORTED;
  if (status == JMC_OK) {
    memcpy(*result + 1, *original + 1, length * stride_of(type));
  }
  return status;
}

/* The address would change with every collection, so the hash travels in the header. */
static int32_t identity_hash(jmc_ref object) {
  if (object->hash == 0) {
    object->hash = ++last_hash;
  }
  return object->hash;
}

const jmc_plugin* jmemcheck_plugin(void) {
  static const jmc_plugin plugin = {
      .version = JMC_VERSION,
      .size = sizeof(jmc_plugin),
      .name = "semi-space example",
      .start = start,
      .define_class = define_class,
      .new_instance = new_instance,
      .new_array = allocate,
      .class_of = class_of,
      .array_length = array_length,
      .primitive_at = address_of,
      .get_reference = get_reference,
      .put_reference = put_reference,
      .collect = collect,
      .collection_count = collection_count,
      .flags = JMC_HEAP_LIMIT,
      .clone = clone_object,
      .identity_hash = identity_hash,
  };
  return &plugin;
}
