#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/finders/density/hit.h"
#include "core/finders/density/piece.h"
#include "core/finders/density/task.h"
#include "core/job/top_records.h"

// The neighbours of a good place are good too, so a list would name one place many times. It names
// only the best of each neighbourhood.
//
// A site is a position that no position of the same area and seed outranks within 16 chunks (a
// farm: 256 blocks) on both axes. That depends on the area alone, never on how it is cut up.
namespace dowser::density {

inline constexpr int64_t kSiteRadiusChunks = 16;

// Decides by scoring everything around the hit, which takes a few microseconds in Java's slime.
bool is_site(const Task& task, const Hit& hit);

// Gives `best` the sites among the hits, for as long as it wants them. `hits` is, in any order, the
// best position of every chunk of the piece for which that passes some cut-off. `check_stop` is
// called often, and may throw.
void add_sites(const Task& task, const Piece& piece, const std::vector<Hit>& hits, TopRecords& best,
               const std::function<void()>& check_stop);

// Small pieces that hold every position of a piece with no hit in range, and so every site that
// scores less than the hits. Nothing if there are more than `most`. The piece has no copies.
std::optional<std::vector<Piece>> gaps_between(const Task& task, const Piece& piece,
                                               const std::vector<Hit>& hits, size_t most);

// In a search for the fewest under a small mask, most positions tie with no slime at all, and
// hardly any is a site. These are the parts of a piece, lowest first, that may hold one. The piece
// has no copies.
//
// Proof. It takes 16 x 16 chunks at a time. A position with no slime in the column just before them
// has the best score and a lower x, so it outranks them all, and it is in range of them all.
std::vector<Piece> gaps_between_ties(const Task& task, const Piece& piece);

}  // namespace dowser::density
