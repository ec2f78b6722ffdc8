#include "mirrored_graph.hpp"

namespace jmem {
namespace {

TEST(RandomGraphs, SurviveAnyConfiguration) { mutate_random_graphs(60, false, false); }

TEST(RandomGraphs, SurviveASweptOldSpace) { mutate_random_graphs(30, true, false); }

}  // namespace
}  // namespace jmem
