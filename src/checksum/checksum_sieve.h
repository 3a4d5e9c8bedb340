#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "compare/pairing.h"
#include "plan/inputs.h"
#include "source/spliced_source.h"

namespace tieout {

/// Describes the diff whose rows are to be sieved where they lie.
struct ChecksumRequest {
  const Inputs* inputs = nullptr;
  const Pairing* pairing = nullptr;
  /// This is what would be fetched without checksums.
  Both<FetchRequest> fetches = {};
  /// A table on a server is then fetched only this far, for previews and advice.
  uint64_t head_rows = 0;
  /// This pair is also needed for every row of `whole_side`.
  std::optional<size_t> whole_pair = std::nullopt;
  Side whole_side = kLeft;
};

struct SievedRows {
  uint64_t identical_pairs = 0;
  /// These are all other rows.
  Both<std::vector<Splice>> suspects = {};
  /// This has `whole_pair` for every row, unless the input itself has.
  std::unique_ptr<Source> whole_column = nullptr;
};

/// Proves rows identical by checksums that databases compute, and fetches only the others. If that cannot be done or
/// does not pay, it says why in `notes` and returns nothing, and the inputs must be fetched as usual.
std::optional<SievedRows> SieveByChecksums(const ChecksumRequest& request, std::vector<Note>& notes, Context& context);

/// Returns the note that checksums were asked for, but could not be used.
Note ChecksumsPassedOver(const Message& reason);

}  // namespace tieout
