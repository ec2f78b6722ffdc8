/* The objects of the Boehm plug-in, and what its two files call of each other. */
#ifndef JMEMCHECK_BOEHM_OBJECTS_H
#define JMEMCHECK_BOEHM_OBJECTS_H

#include <gc/gc.h>
#include <jmemcheck/plugin.h>

struct jmc_class {
  jmc_class_spec spec; /* without `fields` */
  size_t cell_bytes;
};

struct jmc_object {
  const jmc_class* type;
  int32_t length;
  /* One cell for each field, or packed elements. */
  jmc_ref cells[];
};

/* Follows the cells of a reference. */
typedef struct {
  GC_hidden_pointer referent; /* a link, which the collector sets to 0 */
  jmc_ref* queue;             /* NULL once it has been enqueued */
  jmc_ref next;
  int is_active; /* it has had a referent, and the program has not cleared it */
} reference_part;

/* boehm.c */
jmc_status boehm_new_instance(const jmc_class* type, jmc_ref* result);

/* references.c */
void boehm_start_references(void);
void boehm_offer_references(jmc_plugin* plugin);

#endif
