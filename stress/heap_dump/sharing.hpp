// Finds a few holders that share most of the heap, such as a map and a list of the same items.
//
// No holder dominates such data, so the dominator tree shows it only as many small objects side by side. The search
// follows the shortest paths to a sample of those, cuts where they fan out, and looks which way they are held then,
// until the cuts together free most of the heap.
#pragma once

#include <optional>

#include "stress/heap_dump/analysis.hpp"
#include "stress/heap_dump/dominator_tree.hpp"

namespace jmemcheck::heap_dump {

// Looks among what `top` dominates: the roots, or an instance whose fields may be the holders. Takes a search of the
// whole graph for each cut and one more, but none if little is shared.
std::optional<Sharing> find_sharing(const HeapGraph& graph, const DominatorTree& tree, const StrongPaths& paths,
                                    DominatorTree::Position top);

}  // namespace jmemcheck::heap_dump
