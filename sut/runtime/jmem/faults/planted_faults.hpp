// Deliberate faults, which show that the suite's checks can fail. They exist only in the library jmem_faulty, where
// Config::planted_fault turns on one of them for a runtime.
//
// To add one, give it a row below and put `if (JMEM_PLANTED(config, kName))` at its site. In the real library that
// condition is the constant `false` and its arguments are not even compiled.
#pragma once

#ifdef JMEM_PLANTED_FAULTS

#include <span>
#include <string_view>

// ROW(enumerator, name, the requirement that should catch it, description)
#define JMEM_FAULT_TABLE(ROW)                                                                                         \
  ROW(kFieldBarrier, "missed-field-barrier", "HEAP-04", "A store to a reference field skips the write barrier.")      \
  ROW(kElementBarrier, "missed-element-barrier", "HEAP-04", "A store to an array element skips the write barrier.")   \
  ROW(kCopyBarrier, "missed-arraycopy-barrier", "HEAP-04", "arraycopy skips the write barrier.")                      \
  ROW(kCloneBarrier, "missed-clone-barrier", "OBJ-09", "Cloning a large object skips the write barrier.")             \
  ROW(kForgottenSlot, "forgotten-old-slot", "HEAP-04", "An old-to-young slot is remembered for one collection only.") \
  ROW(kDirtySmall, "dirty-small-object", "OBJ-01", "Reused memory in eden is not zeroed.")                            \
  ROW(kDirtyLarge, "dirty-large-object", "OBJ-01", "Reused memory in the large-object space is not zeroed.")          \
  ROW(kHashLostOnCopy, "hash-lost-on-copy", "OBJ-12", "A young collection drops the identity hash.")                  \
  ROW(kHashLostOnSlide, "hash-lost-on-compaction", "OBJ-12", "Compaction drops the hash of an object that it moves.") \
  ROW(kAtomicBarrier, "missed-atomic-barrier", "HEAP-04", "compare_and_set skips the write barrier.")                 \
  ROW(kStoresOfEndedThread, "ended-thread-stores-lost", "HEAP-04", "An ending thread drops its remembered set.")      \
  ROW(kBufferOfEndedThread, "ended-thread-object-freed", "HEAP-01", "An ending thread frees its last words.")         \
  ROW(kNoExclusion, "contended-lock-not-awaited", "HEAP-01", "A contender enters instead of blocking.")               \
  ROW(kSharedPc, "shared-pc", "PC-01", "A thread resumes at the pc of one that ran meanwhile.")                       \
  ROW(kThreadStackCrash, "crash-on-thread-stack", "STK-06", "A thread without a stack aborts the process.")           \
  ROW(kNativeStackError, "native-stack-wrong-error", "NAT-02", "No room for a native stack is an overflow.")          \
  ROW(kLeakedStack, "leaked-stack", "STK-11", "An ended thread's stack stays charged.")                               \
  ROW(kHashLostOnUnlock, "hash-lost-on-unlock", "OBJ-12", "Unlocking an inflated monitor drops the hash.")            \
  ROW(kAgeLostOnLock, "age-lost-on-lock", "LAY-03", "Locking resets the object's age.")                               \
  ROW(kLockLostOnCopy, "lock-lost-on-copy", "LAY-03", "A young collection drops a thin lock.")                        \
  ROW(kStalePointer, "stale-pointer-after-compaction", "HEAP-02", "Compaction does not update backward references.")  \
  ROW(kDirtyDirectTail, "dirty-direct-buffer", "DIR-01", "A reused block is zeroed in whole words only.")             \
  ROW(kNegativeCapacity, "negative-capacity", "DIR-01", "A negative capacity gives an empty direct buffer.")          \
  ROW(kDetachedView, "detached-view", "DIR-02", "A view does not keep its direct buffer alive.")                      \
  ROW(kDirectLimitLate, "direct-limit-too-late", "DIR-03", "The request itself is not counted against the limit.")    \
  ROW(kDirectWithoutCollection, "direct-without-collection", "DIR-04", "The limit is reported without collecting.")   \
  ROW(kOldBuffersKept, "old-buffers-kept", "DIR-04", "A promoted direct buffer is never released.")                   \
  ROW(kRefusalLeaks, "refusal-leaks", "DIR-04", "A refused direct buffer stays charged.")                             \
  ROW(kStagedDirectIo, "staged-direct-io", "DIR-05", "I/O copies a direct buffer as it does an array.")               \
  ROW(kLiteralNotInterned, "literal-not-interned", "CP-04", "Each class has its own object for a literal.")           \
  ROW(kInternLostOnPromotion, "intern-lost-on-promotion", "CP-05", "Promotion drops a string from the table.")        \
  ROW(kInternIgnoresCoder, "intern-ignores-coder", "CP-05", "intern compares bytes, not characters.")                 \
  ROW(kInternCopies, "intern-copies", "CP-06", "intern puts a copy of its receiver in the table.")                    \
  ROW(kConcatenationReuses, "concatenation-reuses", "CP-07", "Appending an empty string returns the operand.")        \
  ROW(kStrongInternTable, "strong-intern-table", "CP-08", "The intern table keeps its strings alive.")                \
  ROW(kInitialHeapIgnored, "initial-heap-ignored", "HEAP-08", "The heap starts at its maximum size.")                 \
  ROW(kWrongLimitMessage, "wrong-array-limit-message", "HEAP-09", "Too long an array is reported as a full heap.")    \
  ROW(kDumpWithoutLarge, "dump-without-large-objects", "HEAP-10", "A heap dump leaves out the large-object space.")   \
  ROW(kDumpFieldOrder, "dump-fields-out-of-order", "HEAP-10", "A heap dump has inherited fields first.")              \
  ROW(kDumpWithoutBuffers, "dump-without-buffers", "DIR-03", "A heap dump leaves out the direct buffers.")            \
  ROW(kDumpWithContents, "dump-with-direct-contents", "DIR-03", "A heap dump has the contents of direct buffers.")    \
  ROW(kLatePromotion, "late-promotion", "HEAP-11", "An object is promoted one collection after its age is reached.")  \
  ROW(kLastRememberedSlot, "last-remembered-slot-skipped", "HEAP-12",                                                 \
      "A young collection skips the last slot of a set.")                                                             \
  ROW(kWastefulBump, "wasteful-bump", "ALLOC-01", "The allocation pointer skips a word after an odd size.")           \
  ROW(kLostFreeWord, "lost-free-word", "ALLOC-02", "A free block of one word is in no list.")                         \
  ROW(kBufferKept, "buffer-kept-by-waiting-thread", "ALLOC-03", "A collection leaves a waiting thread its buffer.")   \
  ROW(kRacyBump, "racy-shared-allocation", "ALLOC-04", "A space's top is read and then advanced, in two steps.")      \
  ROW(kStaleInUnmoved, "stale-pointer-in-unmoved-object", "LAY-04", "Compaction updates only objects that it moves.") \
  ROW(kHashOnCopy, "hash-assigned-on-copy", "OBJ-13", "A young collection gives each survivor an identity hash.")     \
  ROW(kSizeOverflow, "array-size-overflow", "ARR-03", "An array's size in bytes is computed in 32 bits.")             \
  ROW(kInnerDimension, "unchecked-inner-dimension", "ARR-01", "A negative length after a zero one is accepted.")      \
  ROW(kSharedSubArrays, "shared-sub-arrays", "ARR-02", "The rows of a multi-dimensional array are one array.")        \
  ROW(kStaleEmptyRow, "stale-length-in-empty-row", "ARR-02", "An empty row gets the length of the dimension above.")  \
  ROW(kOverlappingFields, "overlapping-inherited-fields", "OBJ-02", "A subclass reuses its last inherited field.")    \
  ROW(kLateConstants, "late-constants", "INIT-01", "Constants are set after the supertypes are initialised.")         \
  ROW(kEveryInterface, "every-interface", "INIT-02", "Superinterfaces without defaults are initialised too.")         \
  ROW(kInterfacesFirst, "interfaces-first", "INIT-03", "Superinterfaces are initialised before the superclass.")      \
  ROW(kHiddenInterface, "hidden-interface", "INIT-03", "An interface without defaults hides those above it.")         \
  ROW(kNoWaiting, "no-wait-for-initialiser", "INIT-04", "A thread uses a class that another is initialising.")        \
  ROW(kWrappedTwice, "wrapped-twice", "INIT-05", "An ExceptionInInitializerError is wrapped in another.")             \
  ROW(kUnwrappedThrowable, "unwrapped-throwable", "INIT-05", "Only an Exception from an initialiser is wrapped.")     \
  ROW(kFailureRetried, "failure-retried", "INIT-06", "An initialiser that failed runs again at the next use.")        \
  ROW(kWaiterMissesFailure, "waiter-misses-failure", "INIT-06", "A woken thread takes the class for initialised.")    \
  ROW(kWaiterNotWoken, "waiter-not-woken", "INIT-06", "An initialiser that fails wakes no waiting thread.")           \
  ROW(kNewSkipsInitialization, "new-skips-initialisation", "OBJ-03", "new does not initialise the class.")            \
  ROW(kAbstractInstance, "abstract-instance", "OBJ-04", "new refuses interfaces but not abstract classes.")           \
  ROW(kInitializerBeforeSuper, "fields-before-super", "OBJ-05", "Instance initialisers run before super().")          \
  ROW(kConstructorGoesOn, "constructor-goes-on", "OBJ-05", "A constructor goes on after super() has thrown.")         \
  ROW(kLateZeroing, "late-zeroing", "OBJ-06", "A class's fields are zeroed only after super() returns.")              \
  ROW(kArgumentsFirst, "arguments-first", "OBJ-07", "An initialised class allocates after the arguments.")            \
  ROW(kNoAncestorConstructor, "no-ancestor-constructor", "OBJ-11", "Deserialisation runs no constructor.")            \
  ROW(kAncestorRestored, "ancestor-restored", "OBJ-11", "Fields of a non-serialisable superclass are restored.")      \
  ROW(kUntracedStatics, "untraced-statics", "META-06", "A full collection does not follow a loader's statics.")       \
  ROW(kArrayHoldsNoClass, "unloaded-under-array", "META-06", "An array does not keep its element class loaded.")      \
  ROW(kStaticsHoldLoader, "statics-hold-loader", "META-07", "A static variable that is set keeps its own loader.")    \
  ROW(kRejectedKept, "rejected-class-kept", "META-07", "A duplicate definition keeps its metadata.")                  \
  ROW(kDuplicateAccepted, "duplicate-class-accepted", "META-03", "A loader may define a name twice.")                 \
  ROW(kParentsNameTaken, "parent-name-taken", "META-02", "A loader may not define a name that its parent has.")       \
  ROW(kNestedArrayLoader, "nested-array-loader", "META-04", "An array of arrays belongs to the bootstrap loader.")    \
  ROW(kTrailingByte, "trailing-byte-accepted", "META-09", "A class file may have one byte after its end.")            \
  ROW(kMetadataCrash, "crash-on-full-metaspace", "META-05", "Running out of metadata aborts the process.")            \
  ROW(kMetaspaceUnlimited, "metaspace-limit-ignored", "META-08", "Only the class space counts as metaspace.")         \
  ROW(kClassSpaceMessage, "class-space-misnamed", "META-11", "A full class space is reported as Metaspace.")          \
  ROW(kCodeUnlimited, "code-cache-overrun", "META-12", "The code cache grows past its limit.")                        \
  ROW(kHalfDouble, "half-a-double-constant", "CP-01", "A double constant loses its low half.")                        \
  ROW(kResolvedAgain, "resolution-forgotten", "CP-02", "A reference to a class is looked up at every use.")           \
  ROW(kErrorForgotten, "linkage-error-forgotten", "CP-03", "A reference that failed to resolve is tried again.")      \
  ROW(kShortClone, "short-clone", "OBJ-09", "clone leaves out the last word of the object.")                          \
  ROW(kOperandsNotRoots, "operands-not-roots", "HEAP-03", "A collection skips the operand stacks.")                   \
  ROW(kLocalHandlesNotRoots, "local-handles-not-roots", "HEAP-03", "A collection skips the local handles.")           \
  ROW(kGlobalHandlesTakenForOld, "stale-global-handle", "HEAP-03", "A young collection skips the global handles.")    \
  ROW(kInclusiveHandlerEnd, "inclusive-handler-end", "PC-03", "A handler also covers the pc at its end.")             \
  ROW(kHandlerByReturnAddress, "handler-by-next-pc", "PC-03", "A caller's handler is chosen by the next pc.")         \
  ROW(kNarrowReturnAddress, "narrow-return-address", "PC-04", "A return address has only 15 bits.")                   \
  ROW(kLineOfReturnAddress, "line-of-next-pc", "PC-05", "A stack trace gives a caller's next line.")                  \
  ROW(kOperandsKeptInHandler, "operand-kept-in-handler", "STK-03", "A lone operand stays under the throwable.")       \
  ROW(kOverflowSkipsHandler, "overflow-skips-handler", "STK-04", "An overflow skips the handlers of its frame.")      \
  ROW(kMonitorKeptOnOverflow, "monitor-kept-on-overflow", "STK-05", "Unwinding an overflow releases no monitor.")     \
  ROW(kHalfArgument, "half-argument", "STK-09", "A last argument of two slots loses its high half.")                  \
  ROW(kStaleDynamicLink, "stale-dynamic-link", "STK-10", "A handler uses the constant pool of its caller's class.")   \
  ROW(kNativeOverflowCrash, "crash-on-native-overflow", "NAT-01", "A full native method stack aborts the process.")   \
  ROW(kNarrowMaterialisation, "narrow-materialisation", "HEAP-13", "An escaping object gets half of each long.")      \
  ROW(kElidedLockForgotten, "elided-lock-forgotten", "HEAP-13", "An object escapes without its elided lock.")         \
  ROW(kExhaustionSkipsHandlers, "exhaustion-skips-handlers", "HEAP-15", "An OutOfMemoryError passes all handlers.")   \
  ROW(kExhaustionCrash, "crash-on-exhaustion", "HEAP-06", "Heap exhaustion aborts the process.")                      \
  ROW(kExhaustionHang, "hang-on-exhaustion", "HEAP-06", "An allocation waits for memory that nobody will free.")      \
  ROW(kRecursiveMarking, "recursive-marking", "HEAP-02", "A full collection recurses, on a stack of 256 KiB.")        \
  ROW(kStaleRemembered, "stale-remembered-slot", "HEAP-02", "A full collection leaves the remembered set as it was.") \
  ROW(kNoFullCollection, "no-collection-on-exhaustion", "HEAP-07", "A full heap is reported without collecting it.")  \
  ROW(kOldReferentCleared, "old-referent-cleared", "REF-01", "A young collection clears references to old objects.")  \
  ROW(kStaleReferent, "stale-referent", "REF-01", "A full collection does not update a referent that it moves.")      \
  ROW(kWeakOutlastsFinalizer, "weak-outlasts-finaliser", "REF-02", "Finalisable objects stay weakly reachable.")      \
  ROW(kSoftNeverCleared, "soft-never-cleared", "REF-03", "Soft references are never cleared.")                        \
  ROW(kSmallSoftKept, "small-soft-referents-kept", "REF-03", "Soft referents below 1 KiB are never cleared.")         \
  ROW(kPhantomYields, "phantom-yields-referent", "REF-04", "get on a phantom reference gives its referent.")          \
  ROW(kPhantomBeforeFinalizer, "phantom-before-finaliser", "REF-04", "Phantom references go with the weak ones.")     \
  ROW(kYoungNotEnqueued, "cleared-not-enqueued", "REF-05", "A young collection clears but does not enqueue.")         \
  ROW(kQueueOverwritten, "queue-overwritten", "REF-05", "A queue keeps only its newest reference.")                   \
  ROW(kClearedIsEnqueued, "enqueued-after-clear", "REF-06", "The collector enqueues what the program cleared.")       \
  ROW(kEnqueueAgain, "enqueued-again", "REF-06", "A reference that was polled can be enqueued again.")                \
  ROW(kEnqueueKeepsReferent, "enqueue-keeps-referent", "REF-06", "enqueue does not clear the reference.")             \
  ROW(kOldWeakIsStrong, "old-weak-is-strong", "REF-08", "An old weak reference keeps its referent alive.")            \
  ROW(kFinalizedAgain, "finalised-again", "FIN-01", "An object is finalisable again once its finaliser has run.")     \
  ROW(kPromotedIsFinalized, "promoted-is-finalised", "FIN-01", "A finalisable object is finalised on promotion.")     \
  ROW(kFinalizerSeesHusk, "finaliser-sees-husk", "FIN-02", "A finalisable object loses what it refers to.")           \
  ROW(kThrowEndsFinalization, "throw-ends-finalisation", "FIN-03", "No finaliser runs after one has thrown.")         \
  ROW(kImmortalOld, "garbage-never-reclaimed", "HEAP-07", "A full collection keeps every old and large object.")

namespace jmem {

#define JMEM_FAULT_ENUMERATOR(enumerator, ...) enumerator,
enum class Fault { kNone, JMEM_FAULT_TABLE(JMEM_FAULT_ENUMERATOR) };
#undef JMEM_FAULT_ENUMERATOR

struct PlantedFault {
  Fault fault;
  std::string_view name;
  std::string_view requirement;
  std::string_view description;
};

std::span<const PlantedFault> planted_faults();

// Null if no fault has that name.
const PlantedFault* find_planted_fault(std::string_view name);

}  // namespace jmem

#define JMEM_PLANTED(config, enumerator) ((config).planted_fault == ::jmem::Fault::enumerator)

#else

#define JMEM_PLANTED(config, enumerator) false

#endif
