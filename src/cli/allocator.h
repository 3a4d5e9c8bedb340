#pragma once

namespace tieout {

/// Makes any later small allocation that fails end the process with exit status 2, because some libraries crash while
/// `std::bad_alloc` passes through them. Only a command that has no other work to go on with should call it.
void ExitWhenMemoryRunsOut();

}  // namespace tieout
