#pragma once

#include "report/screen.h"
#include "result/profile.h"

namespace tieout {

/// For each column a line for each part of the diff that has rows: a small histogram, then the main figures.
void PrintProfile(const Profile& profile, Screen& screen);

}  // namespace tieout
