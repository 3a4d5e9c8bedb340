#include "source/empty_source.h"

#include <utility>

namespace tieout {
namespace {

class EmptySource final : public SourceAdapter {
 public:
  EmptySource(std::unique_ptr<Source> blank, std::vector<Field> fields)
      : SourceAdapter(std::move(blank)), fields_(std::move(fields)) {}

  const std::vector<Field>& fields() const override { return fields_; }
  std::unique_ptr<BatchReader> Read(const ReadRequest& /*request*/) override { return ReadOneBatch({}); }

 private:
  std::vector<Field> fields_;
};

}  // namespace

bool IsBlank(const Source& source) {
  return source.fields().empty() && !source.NeedsFetch() && source.split_count() == 0;
}

std::unique_ptr<Source> WithColumns(std::unique_ptr<Source> blank, std::vector<Field> fields) {
  return std::make_unique<EmptySource>(std::move(blank), std::move(fields));
}

}  // namespace tieout
