#include "base/module.h"

#include <dlfcn.h>

#include <filesystem>

#include "base/error.h"

namespace tieout {

std::string LibraryFolder() {
  static const char kInThisLibrary = 0;
  Dl_info library{};
  Ensure(dladdr(&kInThisLibrary, &library) != 0, "the loader knows tieout's library");
  return std::filesystem::path(library.dli_fname).parent_path();
}

void* LoadModule(const std::string& name) {
  const std::string path = fmt::format("{}/libtieout_{}.so", LibraryFolder(), name);
  // It is never closed, since what it returns runs its code.
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = module != nullptr ? dlsym(module, "TieoutModuleEntry") : nullptr;
  if (entry == nullptr)
    Fail("cannot load tieout's {} module ({}); if a file is missing, install tieout again", name, dlerror());
  return reinterpret_cast<decltype(&TieoutModuleEntry)>(entry)();
}

}  // namespace tieout
