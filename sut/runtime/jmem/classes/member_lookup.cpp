#include "jmem/classes/member_lookup.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>
#include <vector>

namespace jmem {

// Finds the first member of a name among those that one class declares: by looking at each if they are few, and
// otherwise by bisection, so that linking a class is not quadratic in its members.
class MemberFinder {
 public:
  static const StaticField* static_field(const Class& type, MemberName name) {
    return find(type, type.statics(), 0, name);
  }
  static const MemberName* instance_field(const Class& type, MemberName name) {
    return find(type, type.field_names(), type.statics().size(), name);
  }
  static const MethodInfo* method(const Class& type, MemberName name) {
    return find(type, type.methods(), type.statics().size() + type.field_names().size(), name);
  }

 private:
  static constexpr std::size_t kFewMembers = 64;

  static auto key(const MemberName& name) { return std::pair(name.name, name.descriptor); }
  template <typename Member>
  static auto key(const Member& member) {
    return key(member.name);
  }

  // `first` is where the indices of these members start in Class::members_by_name_.
  template <typename Member>
  static const Member* find(const Class& type, std::span<const Member> members, std::size_t first, MemberName name) {
    if (members.size() <= kFewMembers) {
      const auto found = std::ranges::find_if(members, [&](const Member& each) { return key(each) == key(name); });
      return found != members.end() ? &*found : nullptr;
    }
    std::call_once(type.members_sorted_, sort_members, type);
    const std::span order(type.members_by_name_.get() + first, members.size());
    const auto found =
        std::ranges::partition_point(order, [&](std::uint32_t i) { return key(members[i]) < key(name); });
    return found != order.end() && key(members[*found]) == key(name) ? &members[*found] : nullptr;
  }

  static void sort_members(const Class& type) {
    const std::size_t count = type.statics().size() + type.field_names().size() + type.methods().size();
    type.members_by_name_ = std::make_unique<std::uint32_t[]>(count);
    std::uint32_t* next = type.members_by_name_.get();
    const auto append_sorted = [&](auto members) {
      const std::span order(std::exchange(next, next + members.size()), members.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(key(members[i]), i); });
    };
    append_sorted(type.statics());
    append_sorted(type.field_names());
    append_sorted(type.methods());
  }
};

namespace {

bool has_flag(const MethodInfo& method, unsigned flags) { return (method.access_flags & flags) != 0; }

// The one maximally specific method that is not abstract; failing that, any that is maximally specific.
const MethodInfo* superinterface_method(const Class& type, MemberName name) {
  std::vector<const MethodInfo*> candidates;
  for (const Class* super : type.all_interfaces()) {
    const MethodInfo* method = MemberFinder::method(*super, name);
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
      if (const StaticField* field = MemberFinder::static_field(*next, name)) return ResolvedField{field};
      if (const MemberName* found = MemberFinder::instance_field(*next, name)) {
        return ResolvedField{nullptr, next->declared_fields()[found - next->field_names().data()]};
      }
      if (next->superclass() != nullptr && !next->is_interface()) pending.push_back(next->superclass());
      pending.insert(pending.end(), next->interfaces().rbegin(), next->interfaces().rend());
    }
    if (pending.empty()) return Error::kNoSuchField;
  }
}

Result<const MethodInfo*> find_method(const Class& type, MemberName name) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass()) {
    const MethodInfo* method = MemberFinder::method(*holder, name);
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
