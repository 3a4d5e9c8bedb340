#include <arrow/c/abi.h>

#include <cerrno>
#include <memory>
#include <utility>

#include "bindings.h"
#include "tieout/tieout.h"

namespace tieout {
namespace {

/// Arrow's PyCapsule interface gives this name to a capsule that holds a stream.
constexpr const char* kStreamCapsule = "arrow_array_stream";

struct DeleteStream {
  void operator()(void* pointer) const noexcept {
    const std::unique_ptr<ArrowArrayStream> stream(static_cast<ArrowArrayStream*>(pointer));
    if (stream->release != nullptr) stream->release(stream.get());
  }
};

/// Presents several capsules' streams, which share one schema, as a single stream. It lets Python handle its signals
/// before each batch, and releases all the streams when it is destroyed.
class JoinedStream {
 public:
  explicit JoinedStream(const std::vector<nb::capsule>& capsules) {
    for (const nb::capsule& capsule : capsules) {
      auto* const stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), kStreamCapsule));
      if (stream == nullptr) throw nb::python_error();
      if (stream->release == nullptr) throw OptionError("the Arrow stream has been read already; open it again");
      parts_.emplace_back(new ArrowArrayStream(*stream));
      stream->release = nullptr;
    }
  }

  template <typename Read>
  Frame ReadWith(const Read& read) {
    ArrowArrayStream joined{
        .get_schema = [](ArrowArrayStream* self,
                         ArrowSchema* schema) { return Part(self)->get_schema(Part(self), schema); },
        .get_next = Next,
        .get_last_error =
            [](ArrowArrayStream* self) { return Of(self).signal_ ? "" : Part(self)->get_last_error(Part(self)); },
        .release = [](ArrowArrayStream* self) { self->release = nullptr; },
        .private_data = this};
    try {
      const nb::gil_scoped_release released;
      return read(joined);
    } catch (const Error&) {
      if (signal_) throw nb::python_error(*signal_);
      throw;
    }
  }

 private:
  static JoinedStream& Of(ArrowArrayStream* joined) { return *static_cast<JoinedStream*>(joined->private_data); }
  static ArrowArrayStream* Part(ArrowArrayStream* joined) { return Of(joined).parts_.at(Of(joined).part_).get(); }

  static int Next(ArrowArrayStream* joined, ArrowArray* batch) {
    JoinedStream& self = Of(joined);
    if (const nb::gil_scoped_acquire acquired; PyErr_CheckSignals() != 0) {
      self.signal_.emplace();
      return EINTR;
    }
    for (;; ++self.part_) {
      const int status = Part(joined)->get_next(Part(joined), batch);
      if (status != 0 || batch->release != nullptr || self.part_ + 1 == self.parts_.size()) return status;
    }
  }

  std::vector<std::unique_ptr<ArrowArrayStream, DeleteStream>> parts_;
  size_t part_ = 0;
  /// Holds the exception that a Python signal handler raised, if one did.
  std::optional<nb::python_error> signal_;
};

nb::capsule Export(const Frame& frame) {
  auto stream = std::make_unique<ArrowArrayStream>();
  frame.Export(*stream);
  return {stream.release(), kStreamCapsule, [](void* pointer) noexcept { DeleteStream()(pointer); }};
}

}  // namespace

void BindFrames(nb::module_& module) {
  nb::class_<Frame>(module, "Frame")
      .def_static("hold",
                  [](const std::vector<nb::capsule>& streams) { return JoinedStream(streams).ReadWith(Frame::Hold); })
      .def_static(
          "spool",
          [](const nb::capsule& stream, Job& job) {
            return JoinedStream({stream}).ReadWith([&](ArrowArrayStream& outer) { return Frame::Spool(outer, job); });
          })
      .def("row_count", &Frame::row_count)
      .def("export", Export);
  module.def("lossless_duckdb_expression", LosslessDuckdbExpression);
}

}  // namespace tieout
