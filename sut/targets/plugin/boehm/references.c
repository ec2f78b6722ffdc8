/* Java's references and finalisers on the Boehm collector's.
 *
 *   soft, weak   a disappearing link, which is cleared before finalisation. Java lets soft ones go that early.
 *   phantom      a long link, which is cleared only when no finaliser can reach the referent
 *   finaliser    an unordered one, because Java finalises cycles too
 *
 * The collector does not say which links it has cleared, so the queues are brought up to date when they are used.
 */
#include <stdlib.h>

#include "objects.h"

/* For each active reference with a queue. The collector does not scan it, and `reference` is a long link. */
typedef struct watch {
  jmc_ref reference;
  struct watch* next;
} watch;

static watch* watches;
static GC_word delivered_at;
static jmc_finaliser finaliser;
static void* finaliser_context;

static reference_part* part_of(jmc_ref reference) { return (reference_part*)(reference->cells + reference->length); }
static int is_phantom(jmc_ref reference) { return reference->type->spec.strength == JMC_PHANTOM; }

/* Links take room in the heap. As with objects, the collector may refuse one without having collected. */
static int add_link(void* place, jmc_ref object, int is_long) {
  int (*const add)(void**, const void*) = is_long ? GC_register_long_link : GC_general_register_disappearing_link;
  if (add((void**)place, object) == GC_SUCCESS) {
    return 1;
  }
  GC_gcollect();
  return add((void**)place, object) == GC_SUCCESS;
}

static int add_watch(jmc_ref reference) {
  watch* added = calloc(1, sizeof *added);
  if (!add_link(added, reference, 1)) {
    free(added);
    return 0;
  }
  *added = (watch){reference, watches};
  watches = added;
  return 1;
}

static jmc_status new_reference(const jmc_class* type, const jmc_ref* referent, jmc_ref* queue, jmc_ref* result) {
  const jmc_status status = boehm_new_instance(type, result);
  if (status != JMC_OK) {
    return status;
  }
  reference_part* part = part_of(*result);
  part->queue = queue;
  if (*referent) {
    if (!add_link(&part->referent, *referent, is_phantom(*result)) || (queue && !add_watch(*result))) {
      return JMC_OUT_OF_MEMORY;
    }
    part->referent = GC_HIDE_POINTER(*referent);
    part->is_active = 1;
  }
  return JMC_OK;
}

static jmc_ref get_referent(jmc_ref reference) {
  const GC_hidden_pointer referent = part_of(reference)->referent;
  return referent && !is_phantom(reference) ? GC_REVEAL_POINTER(referent) : NULL;
}

static void deactivate(jmc_ref reference) {
  reference_part* part = part_of(reference);
  (is_phantom(reference) ? GC_unregister_long_link : GC_unregister_disappearing_link)((void**)&part->referent);
  part->referent = 0;
  part->is_active = 0;
}

static int enqueue_reference(jmc_ref reference) {
  reference_part* part = part_of(reference);
  jmc_ref* queue = part->queue;
  deactivate(reference);
  if (queue) {
    *part = (reference_part){.next = *queue};
    *queue = reference;
  }
  return queue != NULL;
}

/* Enqueues the references that the collector has cleared, and forgets those that are dead or no longer active. */
static void deliver(void) {
  if (delivered_at == GC_get_gc_no()) {
    return;
  }
  delivered_at = GC_get_gc_no();
  for (watch** place = &watches; *place;) {
    watch* each = *place;
    const reference_part* part = each->reference ? part_of(each->reference) : NULL;
    if (part && part->referent) {
      place = &each->next;
      continue;
    }
    if (part && part->is_active) {
      enqueue_reference(each->reference);
    }
    GC_unregister_long_link((void**)&each->reference);
    *place = each->next;
    free(each);
  }
}

static void clear_reference(jmc_ref reference) {
  deliver();
  deactivate(reference);
}

static jmc_ref poll_queue(jmc_ref* queue) {
  deliver();
  jmc_ref first = *queue;
  if (first) {
    *queue = part_of(first)->next;
    part_of(first)->next = NULL;
  }
  return first;
}

static void finalise(void* object, void* unused) {
  (void)unused;
  finaliser(object, finaliser_context);
}

/* The only sign of a refusal is that the former finaliser is not reported. */
static int try_add_finaliser(jmc_ref object) {
  GC_finalization_proc former = finalise;
  GC_register_finalizer_no_order(object, finalise, NULL, &former, NULL);
  return former == NULL;
}

static jmc_status add_finaliser(const jmc_ref* object) {
  if (try_add_finaliser(*object)) {
    return JMC_OK;
  }
  GC_gcollect();
  return try_add_finaliser(*object) ? JMC_OK : JMC_OUT_OF_MEMORY;
}

static void run_finalisers(jmc_finaliser given, void* context) {
  finaliser = given;
  finaliser_context = context;
  GC_invoke_finalizers();
}

/* The collector makes each of its three tables on first use, and aborts if the heap is full by then. */
void boehm_start_references(void) {
  static jmc_ref lasting;
  static jmc_ref links[2];
  GC_set_java_finalization(1);
  GC_set_finalize_on_demand(1);
  lasting = GC_malloc(sizeof *lasting);
  add_link((void*)&links[0], lasting, 0);
  add_link((void*)&links[1], lasting, 1);
  try_add_finaliser(lasting);
  GC_register_finalizer_no_order(lasting, NULL, NULL, NULL, NULL);
}

void boehm_offer_references(jmc_plugin* plugin) {
  plugin->flags |= JMC_SOFT_REFERENCES | JMC_PHANTOM_REFERENCES | JMC_EXPLICIT_COLLECTION;
  plugin->new_reference = new_reference;
  plugin->get_referent = get_referent;
  plugin->clear_reference = clear_reference;
  plugin->enqueue_reference = enqueue_reference;
  plugin->poll_queue = poll_queue;
  plugin->add_finaliser = add_finaliser;
  plugin->run_finalisers = run_finalisers;
}
