#pragma once

#include <string>

/// Each module defines this, and returns the address of the one function that the engine calls in it.
extern "C" void* TieoutModuleEntry();

namespace tieout {

// A module is the part of tieout that calls a large library, such as a cloud's or a database's client. It lies beside
// tieout's own library and is loaded when first needed, so that other runs do not wait for what it links to.

/// Returns the folder of tieout's library and its modules.
std::string LibraryFolder();

void* LoadModule(const std::string& name);

template <typename Function>
Function& EntryOfModule(const std::string& name) {
  return *reinterpret_cast<Function*>(LoadModule(name));
}

}  // namespace tieout
