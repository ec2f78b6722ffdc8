// Finds members by name and descriptor, in a class and its supertypes. Nothing here collects.
#pragma once

#include "jmem/classes/runtime_pool.hpp"

namespace jmem {

// JVMS 5.4.3.2, or kNoSuchField.
Result<ResolvedField> find_field(const Class& type, MemberName name);

// JVMS 5.4.3.3 and 5.4.3.4, or kNoSuchMethod. Signature-polymorphic methods match their declared descriptor only.
Result<const MethodInfo*> find_method(const Class& type, MemberName name);

}  // namespace jmem
