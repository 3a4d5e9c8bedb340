#include "connectors/formats/xlsx/package.h"

#include <zip.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <new>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

// Sheets typically compress by a factor of 10 to 30, while deflate can reach 1,000.
constexpr uint64_t kMostExpansion = 500;
constexpr uint64_t kHarmlessBytes = 64'000'000;

}  // namespace

struct Package::Archive {
  std::shared_ptr<File> file;
  uint64_t offset = 0;
  zip_error_t error = {};
  /// Holds an exception from reading the file, because it must not propagate through libzip.
  std::exception_ptr failure = nullptr;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip = {nullptr, zip_discard};

  static zip_int64_t Serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    Archive& archive = *static_cast<Archive*>(self);
    try {
      return archive.Obey(command, data, size);
    } catch (...) {
      archive.failure = std::current_exception();
      zip_error_set(&archive.error, ZIP_ER_READ, 0);
      return -1;
    }
  }

  zip_int64_t Obey(zip_source_cmd_t command, void* data, uint64_t size) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_OPEN: offset = 0; return 0;
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(offset);
      case ZIP_SOURCE_ERROR: return zip_error_to_data(&error, data, size);
      case ZIP_SOURCE_READ:
        size = std::min(size, file->size() - offset);
        file->ReadAt(offset, size, static_cast<char*>(data));
        offset += size;
        return static_cast<zip_int64_t>(size);
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t target = zip_source_seek_compute_offset(offset, file->size(), data, size, &error);
        if (target < 0) return -1;
        offset = static_cast<uint64_t>(target);
        return 0;
      }
      case ZIP_SOURCE_STAT: {
        auto* stat = static_cast<zip_stat_t*>(data);
        zip_stat_init(stat);
        stat->size = file->size();
        stat->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      }
      default: return 0;
    }
  }

  /// Returns the index of a part, or a negative number if it is missing.
  zip_int64_t Find(const std::string& part) const {
    std::string with_backslashes = part;
    std::ranges::replace(with_backslashes, '/', '\\');
    for (const std::string& spelling : {part, PercentDecode(part), with_backslashes}) {
      if (const zip_int64_t index = zip_name_locate(zip.get(), spelling.c_str(), ZIP_FL_NOCASE); index >= 0)
        return index;
    }
    return -1;
  }
};

Package::Package(std::shared_ptr<File> file, const Context& context)
    : archive_(std::make_unique<Archive>(std::move(file))), context_(&context) {
  errno = 0;
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_function_create(Archive::Serve, archive_.get(), &error);
  if (source != nullptr) archive_->zip.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  const std::string reason = AsciiLower(zip_error_strerror(&error));
  zip_error_fini(&error);
  if (archive_->zip) return;
  zip_source_free(source);
  if (archive_->file->Read(0, 2).view() != "PK")
    Fail("{} is not an xlsx workbook; save it as one, or name its real format with {}", name(), "format"_option);
  FailDamaged(reason + ", or one that was cut off");
}

Package::~Package() = default;

const File& Package::file() const { return *archive_->file; }

std::vector<std::string> Package::Parts() const {
  std::vector<std::string> parts(static_cast<size_t>(zip_get_num_entries(archive_->zip.get(), 0)));
  for (size_t index = 0; index < parts.size(); ++index) {
    const char* const part = zip_get_name(archive_->zip.get(), index, 0);
    parts[index] = part == nullptr ? "" : part;
  }
  return parts;
}

bool Package::Has(const std::string& part) const { return archive_->Find(part) >= 0; }

void Package::FailDamaged(std::string_view how) const {
  if (archive_->failure) std::rethrow_exception(archive_->failure);
  // libzip and Expat often report a failed allocation as a damaged file.
  if (errno == ENOMEM) throw std::bad_alloc();
  archive_->file->CheckUnchanged();
  Fail("{} is damaged ({}); copy it again, or open it in a spreadsheet program and save it", name(), how);
}

void Package::Read(const std::string& part, const std::function<void(std::string_view)>& take) const {
  zip_t* const zip = archive_->zip.get();
  const zip_int64_t index = archive_->Find(part);
  zip_stat_t stat;
  if (index < 0 || zip_stat_index(zip, static_cast<zip_uint64_t>(index), 0, &stat) != 0)
    FailDamaged(part + " is missing");
  if (stat.encryption_method != ZIP_EM_NONE) Fail("{} is encrypted; save it without a password", name());
  const uint64_t packed = std::min<uint64_t>(stat.comp_size, archive_->file->size());
  if (stat.size > std::max(kHarmlessBytes, kMostExpansion * packed)) {
    Fail("{}: {} unpacks to {}, more than {} times its size; if that is no mistake, unpack it or save the sheet as CSV",
         name(), part, PrintSize(stat.size), kMostExpansion);
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(zip_fopen_index(zip, stat.index, 0), zip_fclose);
  if (!entry) FailDamaged(fmt::format("{}: {}", part, zip_strerror(zip)));
  const Buffer piece(64 << 10);
  uint64_t unpacked = 0;
  while (const zip_int64_t size = zip_fread(entry.get(), piece.data(), piece.size())) {
    context_->CheckInterrupt();
    if (size < 0) FailDamaged(fmt::format("{}: {}", part, zip_file_strerror(entry.get())));
    unpacked += static_cast<uint64_t>(size);
    if (unpacked > stat.size) FailDamaged(part + " is longer than it claims");
    take({piece.data(), static_cast<size_t>(size)});
  }
}

}  // namespace tieout
