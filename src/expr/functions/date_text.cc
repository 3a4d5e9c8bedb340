#include "expr/clock.h"
#include "expr/function_table.h"
#include "expr/functions/date_pattern.h"

namespace tieout::expr {
namespace {

constexpr std::string_view kUsualPattern = "yyyy-MM-dd HH:mm:ss";

DatePattern PatternOf(Call& call) {
  return call.size() < 2 ? DatePattern(kUsualPattern, call.offset())
                         : DatePattern(call.ConstantText(1), call[1]->offset());
}

NodePtr ReadByPattern(Call& call, const Type& result, Misfit misfit) {
  call.Want(0, kText);
  return call.Apply(
      result,
      [pattern = PatternOf(call), zoned = result.zoned, zone = call.zone(), misfit](Arguments arguments) -> Scalar {
        const std::optional<WrittenTimestamp> written = pattern.Read(arguments[0].text());
        if (written) return zoned ? InstantOf(written->local, written->zone.value_or(zone)) : written->local;
        if (misfit == Misfit::kNull) return {};
        RejectValue(
            std::string(arguments[0].text()),
            fmt::format("does not fit the pattern {}; try_to_date and try_to_timestamp make it NULL", pattern.text()));
      });
}

Function Reading(std::string_view name, const Type& result, Misfit misfit) {
  return {name, 1, 2, [=](Call& call) {
            const bool by_pattern = call.size() == 2 && !IsDateOrTimestamp(call.type(0));
            const NodePtr value =
                by_pattern ? ReadByPattern(call, result.id == TypeId::kDate ? kTimestamp : result, misfit) : call[0];
            return call.binding().Cast(call.binding().Fold(value), result, misfit);
          }};
}

NodePtr BindUnixTimestamp(Call& call) {
  if (call.size() == 0) return call.Invoke("unix_seconds", {call.Invoke("now", {})});
  // Untyped timestamps are read in any ISO form, unless a pattern is given.
  const bool is_time = IsDateOrTimestamp(call.size() == 1 ? call.apparent_type(0) : call.type(0));
  if (!is_time) call[0] = ReadByPattern(call, kTimestamp, Misfit::kFail);
  call.WantTimestamp(0, true);
  // The cast goes through a number because this function, unlike unix_seconds, rounds toward zero.
  call.Cast(0, kNumber);
  return call.binding().Cast(call[0], kBigint);
}

NodePtr BindDateFormat(Call& call) {
  call.WantTimestamp(0, true);
  return call.Apply(kText, [pattern = PatternOf(call), zone = call.zone()](Arguments arguments) {
    return pattern.Write(arguments[0].exact(), zone);
  });
}

NodePtr BindFromUnixTime(Call& call) {
  call.Want(0, kBigint);
  call.Cast(0, kTimestamp);
  return BindDateFormat(call);
}

}  // namespace

Functions DateTextFunctions() {
  return {
      Reading("to_date", kDate, Misfit::kFail),
      Reading("try_to_date", kDate, Misfit::kNull),
      Reading("to_timestamp,to_timestamp_ltz", kTimestamp, Misfit::kFail),
      Reading("to_timestamp_ntz", kLocalTimestamp, Misfit::kFail),
      Reading("try_to_timestamp", kTimestamp, Misfit::kNull),
      {"unix_timestamp,to_unix_timestamp", 0, 2, BindUnixTimestamp},
      {"date_format", 2, 2, BindDateFormat},
      {"from_unixtime", 1, 2, BindFromUnixTime},
  };
}

}  // namespace tieout::expr
