#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "tieout/note.h"

namespace tieout {

/// Opens the file at an `http://` or `https://` address. Its name is the address without the user, the password and the
/// query, any of which may be secret.
///
/// It is read in ranges if the server offers them and tells versions apart. Otherwise it is downloaded in one request.
std::shared_ptr<File> OpenWebFile(const std::string& url, std::vector<Note>& notes, Context& context);

}  // namespace tieout
