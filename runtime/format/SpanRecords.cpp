//===- SpanRecords.cpp - Writing the timeline to the profile --------------===//

#include "runtime/format/SpanRecords.h"
#include "runtime/format/JsonLine.h"
#include "runtime/support/Arithmetic.h"

namespace jitscope::runtime {

void writeSpans(std::string &Out, const ThreadSnapshot &T, uint64_t OriginNs) {
  // A record for each would be four times as long.
  constexpr size_t NumbersPerRecord = size_t(5) * 1024;
  std::vector<uint64_t> Numbers;
  uint64_t BaseNs = 0;
  uint64_t PreviousNs = 0;
  auto Flush = [&](std::string_view Type) {
    if (!Numbers.empty())
      beginRecord(Out, Type)
          .number(field::StartNs, BaseNs)
          .numbers(field::List, Numbers)
          .end();
    Numbers.clear();
  };

  for (bool OfActivities : {false, true}) {
    std::string_view Type = OfActivities ? record::Activities : record::Spans;
    for (const Span &S : T.Spans) {
      if (bool(S.Flags & Span::IsActivity) != OfActivities)
        continue;
      uint64_t StartNs = minusOrZero(S.StartNs, OriginNs);
      if (Numbers.size() >= NumbersPerRecord || StartNs < PreviousNs)
        Flush(Type);
      if (Numbers.empty())
        BaseNs = PreviousNs = StartNs;
      Numbers.insert(Numbers.end(), {S.Subject, StartNs - PreviousNs,
                                     minusOrZero(S.EndNs, OriginNs + StartNs)});
      if (!OfActivities)
        Numbers.insert(Numbers.end(), {S.Depth, uint64_t(S.Flags >> 1)});
      PreviousNs = StartNs;
    }
    Flush(Type);
  }
}

} // namespace jitscope::runtime
