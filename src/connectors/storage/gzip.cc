#include "connectors/storage/gzip.h"

#include <isa-l/igzip_lib.h>

#include <memory>

#include "connectors/storage/arrow_status.h"

namespace tieout {

void Gunzip(const File& file, const std::function<void(std::string_view)>& visit) {
  constexpr uint32_t kPieceBytes = 256 << 10;
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP;
  const Buffer output(kPieceBytes);
  Buffer input;
  for (uint64_t offset = 0;;) {
    if (state->avail_in == 0 && offset < file.size()) {
      input = file.Read(offset, kPieceBytes);
      offset += input.size();
      state->next_in = input.as<uint8_t>();
      state->avail_in = static_cast<uint32_t>(input.size());
    }
    if (state->block_state == ISAL_BLOCK_FINISH) {
      if (state->avail_in == 0) return;
      isal_inflate_reset(state.get());
    }
    const bool has_input = state->avail_in > 0;
    state->next_out = output.as<uint8_t>();
    state->avail_out = kPieceBytes;
    const int status = isal_inflate(state.get());
    if (status != ISAL_DECOMP_OK)
      throw ArrowFailure(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it holds invalid data");
    const size_t size = kPieceBytes - state->avail_out;
    if (size == 0 && !has_input && state->block_state != ISAL_BLOCK_FINISH) throw ArrowFailure("it ends too soon");
    visit({output.data(), size});
  }
}

}  // namespace tieout
