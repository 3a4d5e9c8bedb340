#include "connectors/formats/xlsx/shared_strings.h"

#include <algorithm>
#include <array>

#include "connectors/formats/xlsx/xml.h"

namespace tieout {

class SharedStrings::Reader final : public XmlHandler {
 public:
  Reader(const Package& package, SharedStrings& strings) : package_(&package), strings_(&strings) {}

  void Begin(std::string_view /*parent*/, std::string_view element, XmlAttributes /*attributes*/) override {
    if (element == "si") text_.clear();
  }

  void End(std::string_view /*parent*/, std::string_view element, std::string_view text) override {
    if (element == "t") AppendUnescaped(*package_, text, text_);
    if (element == "si") strings_->Add(text_);
  }

 private:
  const Package* package_;
  SharedStrings* strings_;
  std::string text_;
};

SharedStrings::SpillingBytes::SpillingBytes(Context& context)
    : context_(&context), allowance_(context.tuning().spill ? 20 : context.worker_memory() / 4) {}

void SharedStrings::SpillingBytes::Append(std::string_view bytes) {
  constexpr size_t kWriteBytes = 256 << 10;
  const std::string_view kept = bytes.substr(0, allowance_ - head_.size());
  head_ += kept;
  pending_ += bytes.substr(kept.size());
  if (pending_.size() >= kWriteBytes) Flush();
}

void SharedStrings::SpillingBytes::Flush() {
  if (pending_.empty()) return;
  if (!tail_) tail_ = std::make_unique<TempFile>(context_->temp_directory(), "temporary data");
  tail_->Append(pending_);
  context_->spilled_bytes() += pending_.size();
  pending_.clear();
}

void SharedStrings::SpillingBytes::ReadAt(uint64_t offset, size_t size, char* into) const {
  const size_t kept = offset < head_.size() ? head_.copy(into, size, offset) : 0;
  if (kept < size) tail_->ReadAt(offset + kept - head_.size(), size - kept, into + kept);
}

SharedStrings::SharedStrings(const Package& package, const std::string& part, Context& context)
    : texts_(context), bounds_(context) {
  Add("");
  Reader reader(package, *this);
  // Some writers name the part even when they have no use for it.
  if (!part.empty() && package.Has(part)) ReadXml(package, part, reader);
  texts_.Flush();
  bounds_.Flush();
}

void SharedStrings::Add(std::string_view text) {
  texts_.Append(text);
  std::array<char, sizeof(uint64_t)> end = {};
  Store(end.data(), texts_.size());
  bounds_.Append({end.data(), end.size()});
}

std::optional<std::string> SharedStrings::At(uint64_t index) const {
  if (index >= bounds_.size() / sizeof(uint64_t) - 1) return std::nullopt;
  std::array<uint64_t, 2> bounds = {};
  bounds_.ReadAt(index * sizeof(uint64_t), sizeof(bounds), reinterpret_cast<char*>(bounds.data()));
  std::string text(bounds[1] - bounds[0], '\0');
  texts_.ReadAt(bounds[0], text.size(), text.data());
  return text;
}

}  // namespace tieout
