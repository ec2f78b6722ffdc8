// The requirement catalogue: id, level, area, statement, source, and the capabilities that its check needs.
// In a source, "observed" means measured on HotSpot, and "unverified" that it may not fail a VM until confirmed.

{"PC-01", Level::must, "Program counter",
 "Each thread keeps its own position: however threads interleave, each follows the path it would follow alone.",
 "JVMS 2.5.1", {threads}},

{"PC-02", Level::must, "Program counter",
 "After a call returns, the caller resumes at the next instruction with its locals and pending operands intact.",
 "JVMS 2.6.4", {frames}},

{"PC-03", Level::must, "Program counter",
 "In a bytecode method the pc names the instruction being run, so the handler whose range covers it is chosen.",
 "JVMS 2.5.1, 2.10", {frames}},

{"PC-04", Level::design, "Program counter",
 "The pc is a fixed-size value that holds any return address, needs no allocation, and is not relied on in a native "
 "method.",
 "JVMS 2.5.1", {frames}},

{"PC-05", Level::hotspot, "Program counter",
 "A stack trace gives the source line of each frame's current instruction and marks native frames as native.",
 "observed (7 to 25); StackTraceElement", {frames, stack_traces, hotspot_conventions}},

{"STK-01", Level::must, "JVM stack and frames",
 "A thread's stack is private: deep recursion or overflow in one thread leaves the frames of others unchanged.",
 "JVMS 2.5.2, 2.6", {threads}},

{"STK-02", Level::must, "JVM stack and frames",
 "Every call gets its own locals and an empty operand stack; recursive calls never share them.",
 "JVMS 2.6, 2.6.2", {frames}},

{"STK-03", Level::must, "JVM stack and frames",
 "Frames leave in last-in, first-out order on return and on exception; an exceptional exit yields no value.",
 "JVMS 2.6.4, 2.6.5", {frames}},

{"STK-04", Level::must, "JVM stack and frames",
 "Going past the stack limit raises a catchable StackOverflowError, and the surviving frames keep their values.",
 "JVMS 2.5.2, 2.6.5", {frames}},

{"STK-05", Level::must, "JVM stack and frames",
 "Unwinding from an overflow runs handlers and releases the monitors the dropped frames held.",
 "JVMS 2.6.5, 2.10", {frames}},

{"STK-06", Level::must, "JVM stack and frames",
 "Lack of memory for a new thread's stack, or for growing a growable stack, raises OutOfMemoryError.",
 "JVMS 2.5.2", {threads}},

{"STK-07", Level::must, "JVM stack and frames",
 "The class file fixes a method's local count and operand depth; neither changes during a call.",
 "JVMS 2.6.1, 2.6.2", {frames}},

{"STK-08", Level::must, "JVM stack and frames",
 "A long or double takes two adjacent locals, at an odd or even index; other types, returnAddress included, take "
 "one.",
 "JVMS 2.6.1", {frames}},

{"STK-09", Level::must, "JVM stack and frames",
 "Arguments arrive in consecutive locals, after the receiver in local 0 if there is one.",
 "JVMS 2.6.1", {frames}},

{"STK-10", Level::must, "JVM stack and frames",
 "A frame resolves symbolic references through the constant pool of its own class.",
 "JVMS 2.6.3", {frames}},

{"STK-11", Level::must, "JVM stack and frames",
 "A thread's stack is released when it ends, so starting and joining threads can go on indefinitely.",
 "JVMS 2.5", {threads, thread_limit}},

{"STK-12", Level::hotspot, "JVM stack and frames",
 "A platform thread's stack has a fixed limit; in the interpreter, depth rises with the requested size and falls "
 "with frame size.",
 "observed; Thread Javadoc treats the size as a hint", {frames, stack_limit, fixed_stacks, hotspot_conventions}},

{"STK-13", Level::hotspot, "JVM stack and frames",
 "A stack size below the VM's minimum is refused at start-up with a message.",
 "observed (7 to 25)", {stack_limit, hotspot_conventions}},

{"NAT-01", Level::must, "Native method stack",
 "Recursion that passes through native methods overflows with StackOverflowError.",
 "JVMS 2.5.6", {frames, native_frames}},

{"NAT-02", Level::must, "Native method stack",
 "Where native stacks exist, failing to create or grow one raises OutOfMemoryError.",
 "JVMS 2.5.6", {threads}},

{"NAT-03", Level::hotspot, "Native method stack",
 "Java frames and native frames of a platform thread share one stack and one limit.",
 "observed (7 to 25)", {frames, native_frames, stack_limit, fixed_stacks, merged_stacks}},

{"HEAP-01", Level::must, "Heap and collection",
 "One heap serves all threads: a safely published object is the same object everywhere and outlives its creator.",
 "JVMS 2.5.3", {threads}},

{"HEAP-02", Level::must, "Heap and collection",
 "Collection leaves the reachable graph unchanged: values, lengths, classes, sharing and cycles.",
 "JVMS 2.5.3; JLS 12.6.1", {objects}},

{"HEAP-03", Level::must, "Heap and collection",
 "A local or operand that will still be used, or a static of a class with a reachable loader, keeps its object "
 "alive.",
 "JLS 12.6.1, 12.6.2", {frames}},

{"HEAP-04", Level::must, "Heap and collection",
 "A reference keeps its target alive however it was stored: field, element, static, arraycopy, clone or atomic "
 "update.",
 "JLS 12.6.2", {objects}},

{"HEAP-05", Level::must, "Heap and collection",
 "Live objects never overlap, even when threads allocate at the same time.",
 "JLS 12.5", {objects}},

{"HEAP-06", Level::must, "Heap and collection",
 "A request the heap cannot meet raises OutOfMemoryError; the VM does not crash, hang or return a short object.",
 "JVMS 2.5.3, 6.3; JLS 12.5", {heap_limit}},

{"HEAP-07", Level::should, "Heap and collection",
 "Garbage, cyclic or not, is reused: a small live set can allocate many times the heap size, also after an "
 "OutOfMemoryError.",
 "JVMS 2.5.3 sets no deadline; excludes Epsilon", {heap_limit}},

{"HEAP-08", Level::hotspot, "Heap and collection",
 "The heap starts near -Xms, grows on demand and never passes -Xmx; used <= committed <= max.",
 "observed", {heap_usage, heap_limit, heap_sizing}},

{"HEAP-09", Level::hotspot, "Heap and collection",
 "Exhaustion reads \"Java heap space\"; an array of length 2^31-1 reads \"Requested array size exceeds VM limit\".",
 "observed", {heap_limit, hotspot_conventions}},

{"HEAP-10", Level::hotspot, "Heap and collection",
 "With -XX:+HeapDumpOnOutOfMemoryError, the first heap exhaustion writes a dump holding the retaining path.",
 "observed", {heap_dumps, heap_limit}},

{"HEAP-11", Level::design, "Heap and collection",
 "A generational collector allocates in eden, copies survivors between two spaces and promotes by age.",
 "pools observed (Serial)", {white_box, generations}},

{"HEAP-12", Level::design, "Heap and collection",
 "A young collection finds every old-to-young reference.",
 "follows from HEAP-04", {white_box, generations}},

{"HEAP-13", Level::must, "Heap and collection",
 "An object removed by escape analysis behaves as if it were on the heap.",
 "JVMS 2.5.3; JLS 12.6.1", {frames}},

{"HEAP-14", Level::should, "Heap and collection",
 "Live data never exceeds the heap limit the VM was started with.",
 "JVMS 2.5.3 makes the control optional", {heap_limit}},

{"HEAP-15", Level::must, "Heap and collection",
 "An OutOfMemoryError raised inside a try block reaches its catch and finally handlers, in compiled code too.",
 "JVMS 2.6.5, 2.10", {frames, heap_limit}},

{"ALLOC-01", Level::design, "Allocation and layout",
 "In a compacted space, allocation advances one pointer by the aligned object size.",
 "a design, claimed by the target", {white_box, bump_allocation}},

{"ALLOC-02", Level::design, "Allocation and layout",
 "In a fragmented space, a free list hands out only free blocks, and free plus used bytes equal the capacity.",
 "a design, claimed by the target", {white_box, free_lists}},

{"ALLOC-03", Level::design, "Allocation and layout",
 "Thread-local allocation buffers are disjoint, have one owner, and are retired before their space is collected.",
 "a design, claimed by the target", {white_box, tlabs}},

{"ALLOC-04", Level::design, "Allocation and layout",
 "Allocation outside such a buffer is atomic, by compare-and-swap or a lock.",
 "a design, claimed by the target", {white_box}},

{"LAY-01", Level::design, "Allocation and layout",
 "An object is a header, its fields and optional padding; the header gives its class and, for an array, its length.",
 "JVMS 2.7 leaves layout open", {white_box}},

{"LAY-02", Level::hotspot, "Allocation and layout",
 "Addresses and sizes are multiples of the object alignment, 8 bytes by default.",
 "observed", {object_layout}},

{"LAY-03", Level::design, "Allocation and layout",
 "Hash, age and lock state share the mark word; changing one preserves the others.",
 "hash bits observed", {monitors, white_box}},

{"LAY-04", Level::design, "Allocation and layout",
 "With handles, moving an object updates only its handle; with direct pointers, it updates every reference.",
 "JVMS 2.7 allows either", {white_box}},

{"LAY-05", Level::hotspot, "Allocation and layout",
 "Header size, field offsets, array base and instance size follow the rules of the VM's release and flags.",
 "observed", {object_layout, hotspot}},

{"OBJ-01", Level::must, "Object creation and identity",
 "Every new field and array element starts as zero, false or null, also in reused memory.",
 "JLS 12.5; 4.12.5", {objects}},

{"OBJ-02", Level::must, "Object creation and identity",
 "An instance has separate storage for every field of its class and superclasses, hidden ones included.",
 "JLS 12.5", {objects}},

{"OBJ-03", Level::must, "Object creation and identity",
 "new resolves and initialises the class before any constructor runs.",
 "JVMS 5.5; 6.5 new", {class_initialisation}},

{"OBJ-04", Level::must, "Object creation and identity",
 "new on an interface or abstract class raises InstantiationError.",
 "JVMS 6.5 new", {class_initialisation}},

{"OBJ-05", Level::must, "Object creation and identity",
 "Construction runs the superclass constructor, then initialisers in source order, then the body; an exception skips"
 " the rest.",
 "JLS 12.5", {class_initialisation}},

{"OBJ-06", Level::must, "Object creation and identity",
 "An override called from a superclass constructor runs, and sees the subclass's fields at their defaults.",
 "JLS 12.5", {class_initialisation}},

{"OBJ-07", Level::must, "Object creation and identity",
 "Space is obtained before constructor arguments are evaluated, and these are evaluated left to right.",
 "JLS 15.9.4", {class_initialisation, heap_limit}},

{"OBJ-08", Level::must, "Object creation and identity",
 "A thread that gets a reference only after construction ends sees the final fields' assigned values, even through a"
 " race.",
 "JLS 17.5", {threads}},

{"OBJ-09", Level::must, "Object creation and identity",
 "Object.clone gives a distinct object of the same class with the same field values, copied one level deep.",
 "Object.clone", {cloning}},

{"OBJ-10", Level::must, "Object creation and identity",
 "Object.clone accepts every array and refuses a class that is not Cloneable with CloneNotSupportedException.",
 "Object.clone", {cloning}},

{"OBJ-11", Level::must, "Object creation and identity",
 "Deserialising a plain Serializable class runs the no-argument constructor of its nearest non-serialisable "
 "ancestor, whose fields are not restored.",
 "Serializable", {class_initialisation, serialisation}},

{"OBJ-12", Level::must, "Object creation and identity",
 "An object's identity hash never changes, through moves, promotion and locking. It need not be unique or positive.",
 "Object.hashCode", {identity_hashes}},

{"OBJ-13", Level::design, "Object creation and identity",
 "The identity hash is assigned on first request.",
 "observed", {white_box, identity_hashes}},

{"ARR-01", Level::must, "Object creation and identity",
 "A negative length in any dimension raises NegativeArraySizeException, even after a zero dimension or if the array "
 "is unused.",
 "JVMS 6.5 newarray, multianewarray; anewarray observed", {objects}},

{"ARR-02", Level::must, "Object creation and identity",
 "A multi-dimensional array has distinct sub-arrays of the requested lengths; dimensions not given stay null.",
 "JVMS 6.5 multianewarray", {multi_arrays}},

{"ARR-03", Level::must, "Object creation and identity",
 "An array whose byte size overflows 32 bits is either allocated in full or refused with OutOfMemoryError.",
 "JVMS 2.5.3; 6.5 newarray", {heap_limit}},

{"META-01", Level::must, "Method area and classes",
 "All threads share a class's code and its one set of static fields.",
 "JVMS 2.5.4", {Capability::class_loading, Capability::threads}},

{"META-02", Level::must, "Method area and classes",
 "Name plus defining loader identifies a class; the same bytes in two loaders give two types with separate statics.",
 "JVMS 5.3", {Capability::class_loading}},

{"META-03", Level::must, "Method area and classes",
 "Defining a name twice in one loader raises LinkageError.",
 "JVMS 5.3.5", {Capability::class_loading}},

{"META-04", Level::must, "Method area and classes",
 "An array class has the defining loader of its element type, or the bootstrap loader for primitives.",
 "JVMS 5.3.3", {Capability::class_loading}},

{"META-05", Level::must, "Method area and classes",
 "Running out of room for class data or a constant pool raises OutOfMemoryError.",
 "JVMS 2.5.4, 2.5.5", {Capability::metadata_limit}},

{"META-06", Level::must, "Method area and classes",
 "A class stays loaded while its loader, its Class object or an instance is reachable; bootstrap classes always "
 "stay.",
 "JLS 12.7", {Capability::class_loading}},

{"META-07", Level::should, "Method area and classes",
 "Metadata of dead loaders and of rejected definitions is reused, so class churn fits under a fixed cap.",
 "JLS 12.7 makes unloading optional", {Capability::metadata_limit}},

{"META-08", Level::hotspot, "Method area and classes",
 "From 8, metadata is outside the heap, uncapped by default; passing -XX:MaxMetaspaceSize reads \"Metaspace\".",
 "observed", {Capability::metaspace_limit, Capability::hotspot_conventions}},

{"META-09", Level::must, "Method area and classes",
 "A class file that breaks the format is refused with ClassFormatError.",
 "JVMS 5.3.5", {Capability::class_loading}},

{"META-10", Level::hotspot, "Method area and classes",
 "Up to 7, metadata is in a fixed permanent generation; passing -XX:MaxPermSize reads \"PermGen space\".",
 "observed", {Capability::permanent_generation, Capability::hotspot_conventions}},

{"META-11", Level::hotspot, "Method area and classes",
 "Passing -XX:CompressedClassSpaceSize reads \"Compressed class space\".",
 "observed", {Capability::class_space_limit, Capability::hotspot_conventions}},

{"META-12", Level::hotspot, "Method area and classes",
 "Compiled code has its own limit; when that is reached, compilation stops and the program goes on.",
 "observed", {Capability::code_cache_limit, Capability::hotspot_conventions}},

{"INIT-01", Level::must, "Method area and classes",
 "Statics hold their defaults before any initialiser runs; constants are set first, the rest in source order.",
 "JVMS 5.4.2; JLS 12.4.2", {class_initialisation}},

{"INIT-02", Level::must, "Method area and classes",
 "Only active use initialises a class; naming it or making an array of it does not, and an inherited static "
 "initialises just its declaring class.",
 "JVMS 5.5; JLS 12.4.1", {class_initialisation}},

{"INIT-03", Level::must, "Method area and classes",
 "The superclass, then superinterfaces with default methods, are initialised before the class.",
 "JLS 12.4.2", {class_initialisation}},

{"INIT-04", Level::must, "Method area and classes",
 "Initialisation runs once; other threads wait and see its writes, and a recursive request returns at once.",
 "JLS 12.4.2", {class_initialisation}},

{"INIT-05", Level::must, "Method area and classes",
 "An Error from an initialiser passes through; any other exception is wrapped in ExceptionInInitializerError.",
 "JLS 12.4.2", {class_initialisation}},

{"INIT-06", Level::must, "Method area and classes",
 "After a failed initialisation, waiting threads wake and each later use raises NoClassDefFoundError.",
 "JLS 12.4.2", {class_initialisation}},

{"CP-01", Level::must, "Run-time constant pool and interned strings",
 "Each class has its own pool, and loading a constant gives the value in its class file.",
 "JVMS 2.5.5, 6.5 ldc", {Capability::class_loading}},

{"CP-02", Level::must, "Run-time constant pool and interned strings",
 "A reference that resolved once gives the same entity every time.",
 "JVMS 5.4.3", {Capability::class_loading}},

{"CP-03", Level::must, "Run-time constant pool and interned strings",
 "A linkage failure surfaces at a use of the reference, and every retry fails with the same error.",
 "JVMS 5.4.3", {Capability::class_loading}},

{"CP-04", Level::must, "Run-time constant pool and interned strings",
 "Equal string literals are one object across classes and loaders, the one intern() returns.",
 "JVMS 5.1; String.intern", {strings}},

{"CP-05", Level::must, "Run-time constant pool and interned strings",
 "Two interned strings are identical exactly when they are equal, across threads and collections.",
 "String.intern", {strings}},

{"CP-06", Level::must, "Run-time constant pool and interned strings",
 "Interning a string with no equal in the pool returns the receiver. OpenJ9 has returned a copy (openj9#6370).",
 "String.intern", {strings}},

{"CP-07", Level::must, "Run-time constant pool and interned strings",
 "Concatenation that is not a constant expression makes a new string.",
 "JLS 12.5", {strings}},

{"CP-08", Level::hotspot, "Run-time constant pool and interned strings",
 "From 7, interned strings are on the heap: unreferenced ones are collected and retained ones exhaust the heap.",
 "observed", {strings, heap_limit, hotspot_conventions}},

{"REF-01", Level::must, "References and finalisation",
 "The collector never clears or enqueues a reference to a strongly reachable object, nor a weak one to a softly "
 "reachable object.",
 "java.lang.ref", {references}},

{"REF-02", Level::must, "References and finalisation",
 "All weak references to an object, and to weakly reachable objects that lead to it, are cleared together, before "
 "finalisation.",
 "WeakReference", {references}},

{"REF-03", Level::must, "References and finalisation",
 "Soft references to softly reachable objects are cleared before OutOfMemoryError is thrown.",
 "SoftReference", {references, soft_references, heap_limit}},

{"REF-04", Level::must, "References and finalisation",
 "A phantom reference always yields null and is enqueued only when no stronger path remains and finalisation is "
 "over.",
 "PhantomReference", {references, phantom_references}},

{"REF-05", Level::must, "References and finalisation",
 "A reachable, registered reference that the collector clears is enqueued, once, on its own queue.",
 "java.lang.ref; Reference.enqueue", {references}},

{"REF-06", Level::must, "References and finalisation",
 "clear() does not enqueue; enqueue() clears (not in 7) and succeeds at most once; the collector calls neither "
 "method.",
 "Reference; observed", {references}},

{"REF-07", Level::must, "References and finalisation",
 "An object stays strongly reachable up to a reachabilityFence on it.",
 "Reference.reachabilityFence", {references, reachability_fence}},

{"REF-08", Level::should, "References and finalisation",
 "System.gc() with default options clears weak references to unreachable objects.",
 "observed", {references, explicit_collection}},

{"FIN-01", Level::must, "References and finalisation",
 "Where finalisation is enabled, a finaliser runs at most once, on an object no live thread can reach, before its "
 "storage is reused.",
 "JLS 12.6, 12.6.1", {references, finalisation}},

{"FIN-02", Level::must, "References and finalisation",
 "A finaliser sees its object and all it refers to intact, and may make them reachable again.",
 "JLS 12.6.1", {references, finalisation}},

{"FIN-03", Level::must, "References and finalisation",
 "An exception from a finaliser is dropped and ends only that object's finalisation.",
 "JLS 12.6", {references, finalisation}},

{"DIR-01", Level::must, "Direct memory",
 "A new direct buffer is zero-filled and big-endian, with position 0 and limit at capacity; a negative capacity "
 "raises IllegalArgumentException.",
 "ByteBuffer.allocateDirect", {direct_memory}},

{"DIR-02", Level::must, "Direct memory",
 "Contents stay intact and unshared while the buffer or a view of it is reachable.",
 "ByteBuffer; JLS 12.6.1", {direct_memory}},

{"DIR-03", Level::hotspot, "Direct memory",
 "Contents are outside the heap and heap dumps; passing -XX:MaxDirectMemorySize (default: the heap maximum) raises "
 "OutOfMemoryError.",
 "observed", {direct_memory, direct_limit, hotspot_conventions}},

{"DIR-04", Level::should, "Direct memory",
 "Dead buffers are released before the limit is reported, and a failed allocation leaks nothing.",
 "observed", {direct_memory, explicit_collection}},

{"DIR-05", Level::design, "Direct memory",
 "A direct buffer's contents never move, so channel I/O uses them in place; I/O from a heap array goes through a "
 "copy.",
 "ByteBuffer promises best effort", {direct_memory, white_box}},
