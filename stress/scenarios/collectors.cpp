// What a collector must keep track of: stores from compiled code, old holders, moves, hashes and deep structures.

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

std::string with_nodes(std::int64_t heap_bytes) {
  return Programme::heap_of(heap_bytes) + "class Node cloneable fields Object long byte Object\n";
}

// Compiled code and intrinsics zero, copy and record stores in their own ways, which differ by length.
void mutate_from_hot_code(Programme& programme) {
  for (const std::int64_t length : {3L, programme.dice.between(9, 100), programme.dice.between(300, 1200)}) {
    const std::string start = fmt::format("{}new_array s0 Object[] {}\nnew s5 Node\ncollect_full\n",
                                          with_nodes(programme.small_heap_bytes()), length);
    const std::string round = fmt::format(R"(repeat 1000 {{
  new s1 Node
  inspect s1 1
  put_field s1 Node.f1 -1
  put_field_ref s5 Node.f3 s1
  new_array s2 Object[] {0}
  put_element_ref s2 {1} s1
  clone s3 s2
  array_copy s3 0 s0 0 {0}
  array_copy s0 1 s0 0 {1}
  clone s4 s5
  new_array s1 long[] {0}
  inspect s1 1
  fill_array s1 long 0 {0} -1
}}
drop s2
drop s3
collect_young
inspect s0 4
inspect s4 4
inspect s5 4
)",
                                          length, length - 1);
    if (length < 9 || length > 100) {
      programme.add(fmt::format("{}repeat 40 {{\n{}}}\n", start, round));
    } else {
      programme.add_in_company(start, fmt::format("repeat 15 {{\n{}}}\n", round));
    }
  }
}

// An old object gets a young one and dies. Once its room has been reused, what was remembered of it points at anything.
void drop_old_holders(Programme& programme) {
  std::string steps;
  for (const std::int64_t length : {2L, programme.dice.between(100, 1000), programme.dice.between(20'000, 100'000)}) {
    steps += fmt::format(R"(new_array s0 Object[] {0}
new_array s2 long[] {0}
fill_array s2 long 0 {0} 4660
collect_full
new s1 Node
put_element_ref s0 {1} s1
put_field s1 Node.f1 {0}
drop s0
collect_full
new_array s3 long[] {0}
fill_array s3 long 0 {0} -8
collect_young
inspect s1 2
inspect s2 1
inspect s3 1
)",
                         length, length - 1);
  }
  programme.add(fmt::format("{}repeat 4 {{\n{}}}\n", with_nodes(programme.small_heap_bytes()), steps));
}

// One large array leads to small objects. Most of them go, and the rest must be found wherever they are moved.
void close_gaps(Programme& programme) {
  constexpr std::int64_t stretches = 60;
  const std::int64_t stride = programme.dice.between(1500, 3000);
  std::string steps = fmt::format("new_array s0 Object[] {0}\npopulate s0 0 {0} Node\nnew_array s2 Object[] {1}\n",
                                  stretches * stride, stride);
  std::string survey = "collect_full\n";
  for (std::int64_t at = 0; at < stretches * stride; at += stride) {
    steps += fmt::format("get_element_ref s1 s0 {0}\nput_field s1 Node.f1 {0}\nput_field_ref s1 Node.f0 s0\n", at);
    survey += fmt::format("get_element_ref s1 s0 {}\ninspect s1 1\n", at);
  }
  steps += survey;
  for (std::int64_t at = 0; at < stretches * stride; at += stride) {
    steps += fmt::format("array_copy s2 0 s0 {} {}\n", at + 1, stride - 1);
  }
  const std::int64_t heap = programme.usual_heap_bytes();
  programme.add(with_nodes(heap) + steps + survey + fill_heap(programme.traits, heap, mib) + survey +
                "release_ballast\n" + survey);
}

// A header may hold a hash, a lock and a forwarding address in turns, and an object may grow when it is first moved
// after hashing. The last move is in a full heap.
void move_hashed_objects(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  std::string hash;
  for (const char* creation :
       {"new s1 Node", "new_array s1 byte[] 0", "new_array s1 byte[] 4", "new_array s1 int[] 3"}) {
    hash += fmt::format(
        "{}\nidentity_hash s1\nnew s2 Node\nput_field_ref s2 Node.f0 s0\nput_field_ref s2 Node.f3 s1\nmove s0 s2\n",
        creation);
  }
  const std::string hash_again =
      "move s2 s0\nrepeat 4000 {\nget_field_ref s1 s2 Node.f3\nidentity_hash s1\nget_field_ref s2 s2 Node.f0\n}\n";
  const std::string start = fmt::format("{}repeat 1000 {{\n{}}}\n", with_nodes(heap), hash);
  programme.add(fmt::format("{0}collect_young\n{1}collect_full\n{1}", start, hash_again));
  programme.add(fmt::format(R"({0}move s3 s1
synchronized s0 0 {{
  identity_hash s0
  synchronized s3 2 {{
    {2}
    identity_hash s0
    identity_hash s3
    release_ballast
    collect_full
  }}
}}
identity_hash s0
{1})",
                            start, hash_again, fill_heap(programme.traits, heap, heap / 1024)));
}

// Fewer where the heap cannot be large enough.
void collect_a_million_links(Programme& programme) {
  constexpr std::int64_t room_per_link_bytes = 160;
  const std::int64_t heap = programme.traits.heap_near(room_per_link_bytes * mib);
  const std::int64_t links = std::min<std::int64_t>(1'000'000, heap / room_per_link_bytes);
  programme.add(fmt::format(R"({}class Node fields Object
grow_list s0 Node.f0 {}
collect_young
collect_full
follow s1 s0 Node.f0 {}
)",
                            Programme::heap_of(heap), links, 2 * links));
}

}  // namespace

std::vector<Scenario> collector_scenarios() {
  return {
      {mutate_from_hot_code, {"OBJ-01", "OBJ-09", "HEAP-04"}},
      {drop_old_holders, {"HEAP-02", "HEAP-04", "HEAP-12"}},
      {close_gaps, {"HEAP-02"}},
      {move_hashed_objects, {"OBJ-12"}},
      {collect_a_million_links, {"HEAP-02"}},
  };
}

}  // namespace jmemcheck::stress
