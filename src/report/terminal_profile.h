#pragma once

#include "report/screen.h"
#include "result/profile.h"

namespace tieout {

/// Prints, for each column, one line for each non-empty part of the diff: a small histogram and the main figures.
void PrintProfile(const Profile& profile, Screen& screen);

}  // namespace tieout
