#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "action/accepted/row_recorder.h"
#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Holds the lines of some files of accepted rows, as 32 bytes each, and finds the line that records a row.
class AcceptedList {
 public:
  struct Entry {
    Hash128 signature;
    uint64_t offset : 44;
    uint64_t file : 4;
    /// This is an index into the kept annotations, or `kUnkept`.
    uint64_t annotation : 16;
    uint32_t line;
    /// In the first of the entries that share a signature, this counts the rows that have asked for one.
    uint32_t claims;
  };

  /// Lines that expired before `today`, which is written as 2031-04-09, are only counted.
  AcceptedList(std::vector<std::shared_ptr<File>> files, const RowRecorder& recorder, std::string today,
               Context& context);

  /// Returns a line that records this row and that no other row has claimed, or null. Workers may call it concurrently.
  const Entry* Claim(const AcceptedLine& row, bool is_flagged);
  Annotation AnnotationOf(const Entry& entry) const;
  /// Returns the salt of the first line that has one, or "".
  std::string salt() const { return digestings_.empty() ? "" : digestings_[0].salt; }

  /// Counts and samples the claimed lines, and adds notes on the others.
  Acceptances Summarize(size_t samples, std::vector<Note>& notes) const;

 private:
  static constexpr size_t kUnkept = 0xFFFF;
  /// This bit of `claims` says that the rows were not flagged anyway. Equal rows are all flagged, or none is.
  static constexpr uint32_t kUnflagged = 1U << 31;

  /// Counts lines of one kind, and remembers the first.
  struct LineTally {
    uint64_t lines = 0;
    std::pair<size_t, uint32_t> first = {SIZE_MAX, 0};

    void Add(size_t file, uint32_t line);
  };

  void Allocate();
  void LoadFile(size_t file);
  void LoadLines(size_t file, uint64_t offset, std::string_view text, uint32_t& lines_before);
  void Keep(const AcceptedLine& line, Entry entry);
  void LearnDigests(const AcceptedLine& line);
  const Entry* ClaimSignature(Hash128 signature, bool is_flagged);
  AcceptedLine Reread(const Entry& entry) const;
  Acceptances::Row SampleOf(const Entry& entry) const;
  std::string PlaceOf(const LineTally& tally) const;

  std::vector<std::shared_ptr<File>> files_;
  const RowRecorder* recorder_;
  std::string today_;
  Context* context_;
  std::vector<Note> notes_;
  BlockPool::Memory memory_;
  /// These are ordered by signature, and then by their place in the files.
  std::span<Entry> entries_;
  size_t capacity_ = 0;
  std::vector<Digesting> digestings_;
  /// Distinct annotations are kept until they take too much room. Any other is read from its line when it is needed.
  std::map<Annotation, size_t> annotation_indices_;
  std::vector<Annotation> annotations_;
  size_t annotation_bytes_ = 0;
  LineTally expired_;
};

}  // namespace tieout
