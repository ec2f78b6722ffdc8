#include "jmem/classes/member_lookup.hpp"

#include <algorithm>
#include <unordered_set>
#include <vector>

namespace jmem {
namespace {

template <typename Member>
const Member* named(std::span<const Member> members, MemberName name) {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found != members.end() ? &*found : nullptr;
}

bool has_flag(const MethodInfo& method, unsigned flags) { return (method.access_flags & flags) != 0; }

// The one maximally specific method that is not abstract; failing that, any that is maximally specific.
const MethodInfo* superinterface_method(const Class& type, MemberName name) {
  std::vector<const MethodInfo*> candidates;
  for (const Class* super : type.all_interfaces()) {
    const MethodInfo* method = named(super->methods(), name);
    if (method != nullptr && !has_flag(*method, ClassFile::acc_private | ClassFile::acc_static)) {
      candidates.push_back(method);
    }
  }
  const MethodInfo* best = nullptr;
  for (const MethodInfo* method : candidates) {
    const bool is_overridden = std::ranges::any_of(candidates, [&](const MethodInfo* other) {
      return other != method && other->owner->is_subclass_of(*method->owner);
    });
    if (!is_overridden && (best == nullptr || has_flag(*best, ClassFile::acc_abstract))) best = method;
  }
  return best;
}

}  // namespace

// Depth first: the class, its superinterfaces in order, then its superclass.
Result<ResolvedField> find_field(const Class& type, MemberName name) {
  std::vector<const Class*> pending;
  std::unordered_set<const Class*> seen_interfaces;
  for (const Class* next = &type;; next = pending.back(), pending.pop_back()) {
    if (!next->is_interface() || seen_interfaces.insert(next).second) {
      if (const StaticField* field = named(next->statics(), name)) return ResolvedField{field};
      const std::span<const MemberName> names = next->field_names();
      if (const auto found = std::ranges::find(names, name); found != names.end()) {
        return ResolvedField{nullptr, next->declared_fields()[found - names.begin()]};
      }
      if (next->superclass() != nullptr && !next->is_interface()) pending.push_back(next->superclass());
      pending.insert(pending.end(), next->interfaces().rbegin(), next->interfaces().rend());
    }
    if (pending.empty()) return Error::kNoSuchField;
  }
}

Result<const MethodInfo*> find_method(const Class& type, MemberName name) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass()) {
    const MethodInfo* method = named(holder->methods(), name);
    if (method == nullptr) continue;
    // Of Object's methods, an interface has only the public instance methods.
    const bool is_public_instance =
        has_flag(*method, ClassFile::acc_public) && !has_flag(*method, ClassFile::acc_static);
    if (holder == &type || !type.is_interface() || is_public_instance) return method;
  }
  if (const MethodInfo* method = superinterface_method(type, name)) return method;
  return Error::kNoSuchMethod;
}

}  // namespace jmem
