#include "properties/generators/move.hpp"

namespace jmemcheck::generators {

// Each is defined in its file of moves/.
std::vector<Move> mutation_moves();
std::vector<Move> collection_moves();
std::vector<Move> array_limit_moves();
std::vector<Move> direct_moves();
std::vector<Move> string_moves();
std::vector<Move> exhaustion_moves();
std::vector<Move> measure_moves();
std::vector<Move> white_box_moves();
std::vector<Move> frame_moves();
std::vector<Move> escape_moves();
std::vector<Move> reference_moves();
std::vector<Move> initialisation_moves();
std::vector<Move> thread_moves();
std::vector<Move> class_moves();
std::vector<Move> metadata_moves();

std::span<const Move> all_moves() {
  static const std::vector<Move> moves = [] {
    std::vector<Move> all;
    for (const auto& group :
         {mutation_moves(), collection_moves(), array_limit_moves(), exhaustion_moves(), class_moves(),
          metadata_moves(), frame_moves(), escape_moves(), reference_moves(), initialisation_moves(), thread_moves(),
          direct_moves(), string_moves(), measure_moves(), white_box_moves()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return moves;
}

}  // namespace jmemcheck::generators
