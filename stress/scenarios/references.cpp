// Softly and weakly held data under a heap that is too small for it.

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

// Collectors treat objects of each size differently, so the cache grows in all of them, alone and in company.
void outgrow_the_heap_softly(Programme& programme) {
  const std::int64_t heap = programme.traits.heap_near(32 * mib);
  for (std::int64_t least = 256; least <= mib; least *= 4) {
    const std::int64_t chunk = programme.dice.between(least, 2 * least);
    const std::string round = fmt::format("grow_soft_cache {} {}\nrelease_soft_cache\n", chunk, 3 * heap / chunk);
    programme.add(fmt::format("{}repeat 3 {{\n{}}}\n", Programme::heap_of(heap), round));
    programme.add_in_company(Programme::heap_of(heap), round);
  }
}

// Makes a list in s0 of what `make` leaves in s2, takes `steps`, and does `visit` with each member in s2.
std::string for_many(std::int64_t count, const std::string& make, const std::string& steps, const std::string& visit) {
  return fmt::format(R"(class Node fields Object Object long
repeat {0} {{
  {1}
  new s1 Node
  put_field_ref s1 Node.f0 s0
  put_field_ref s1 Node.f1 s2
  move s0 s1
}}
drop s2
{2}repeat {0} {{
  get_field_ref s2 s1 Node.f1
  get_field_ref s1 s1 Node.f0
  {3}
}}
)",
                     count, make, steps, visit);
}

// Many references lose their referents at once, in a heap with no room to spare, and each must arrive in its queue.
void count_arrivals(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  const std::string exhaust = fill_heap(programme.traits, heap, heap / 512) + "release_ballast\ncollect_full\n";
  for (const std::string strength : {"soft", "weak", "phantom"}) {
    programme.add(Programme::heap_of(heap) +
                  for_many(500, fmt::format("new s2 Node\nnew_{} s2 s2 1", strength), exhaust,
                           strength == "phantom" ? "poll_queue s3 1" : "await_reference s2"));
  }
}

// References to references, and finalisable objects that hold them: whatever a chain still gives must be whole.
void follow_chains_of_references(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  const std::string pressure = turn_over(heap, heap / 512) + "collect_full\nawait_finalisers\n";
  const std::string end = "new s2 Node\nput_field s2 Node.f2 77\n";
  const std::string follow = "get_referent s2 s2\nget_referent s2 s2\ninspect s2 1";
  programme.add(Programme::heap_of(heap) + for_many(100, end + "new_soft s2 s2 0\nnew_soft s2 s2 1", pressure, follow));
  // The finalisable objects are kept, so none may be finalised; then they die, and their finalisers bring them back
  // and throw.
  programme.add(Programme::heap_of(heap) +
                for_many(100, end + "new_soft s2 s2 0\nnew_weak s2 s2 1\nnew_finalisable s2 s2 1 1", pressure,
                         "get_payload s2 s2\n" + follow) +
                "drop s0\ndrop s2\n" + pressure + "repeat 100 {\ntake_resurrected s2\nget_payload s2 s2\n" + follow +
                "\n}\n");
}

void abandon_in_bulk(Programme& programme) {
  for (const int ageing : {0, 16}) {
    programme.add(
        fmt::format("{}abandon_weakly 50000 16 {}\n", Programme::heap_of(programme.usual_heap_bytes()), ageing));
  }
}

void fence_in_hot_code(Programme& programme) {
  programme.add(fmt::format("{}fence_in_hot_code 20000\n", Programme::heap_of(programme.small_heap_bytes())));
}

}  // namespace

std::vector<Scenario> reference_scenarios() {
  return {
      {outgrow_the_heap_softly, {"REF-03"}},
      {count_arrivals, {"REF-02", "REF-05"}},
      {follow_chains_of_references, {"REF-01", "FIN-01", "FIN-02", "FIN-03"}},
      {abandon_in_bulk, {"REF-01", "REF-08"}},
      {fence_in_hot_code, {"REF-07"}},
  };
}

}  // namespace jmemcheck::stress
